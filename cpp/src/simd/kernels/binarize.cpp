#include "simd/binarize.hpp"

#include "simd/hamming.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

inline Doubles widened(Doubles values) noexcept { return values; }

inline Doubles widened(Vector<float> values) noexcept {
  return __builtin_convertvector(halves(values).low, Doubles);
}

/// The bits of the first `count` values, at most a vector of doubles.
template <class T>
inline std::uint32_t in_tolerance(const T* values, const double* centre, const double* tolerances,
                                  std::size_t count) noexcept {
  if (count == lanes<double>) {
    const Doubles off =
        __builtin_convertvector(load<T, lanes<double>>(values), Doubles) - load(centre);
    return std::uint32_t(at_most_bits(max(off, -off), load(tolerances)));
  }
  const Doubles off = widened(load_first(values, count)) - load_first(centre, count);
  return std::uint32_t(at_most_bits(max(off, -off), load_first(tolerances, count))) &
         ((1U << count) - 1);
}

template <class T>
void binarize(MatrixView<const T> rows, const double* centre, const double* tolerances,
              std::uint32_t* panel) noexcept {
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (std::size_t first = 0; first < rows.columns(); first += 32) {
      const std::size_t end = std::min(rows.columns(), first + 32);
      std::uint32_t word = 0;
      for (std::size_t i = first; i < end; i += lanes<double>) {
        word |= in_tolerance(&rows(row, i), centre + i, tolerances + i,
                             std::min(lanes<double>, end - i))
                << (i - first);
      }
      panel[first / 32 * panel_rows + row] = word;
    }
  }
}

}  // namespace

constinit const BinarizeKernels binarize_kernels{binarize<float>, binarize<double>};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
