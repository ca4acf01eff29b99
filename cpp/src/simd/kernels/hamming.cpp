#include "simd/hamming.hpp"

#include "simd/tier_begin.hpp"

#include "simd/popcount.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t rows_per_vector = lanes<std::uint32_t>;

/// Compares `count` references at once, so that each vector of rows is loaded once for all.
template <std::size_t count>
void compare(MatrixView<const std::uint32_t> references, const std::uint32_t* panels,
             MatrixView<std::uint32_t> out) noexcept {
  const std::size_t words = references.columns();
  for (std::size_t row = 0; row < out.columns(); row += rows_per_vector) {
    const std::uint32_t* rows = panels + row / panel_rows * panel_rows * words + row % panel_rows;
    Words totals[count]{};
    for (std::size_t first = 0; first < words; first += BitCounter::capacity) {
      BitCounter counters[count];
      for (std::size_t word = first; word < std::min(words, first + BitCounter::capacity); ++word) {
        const Words bits = load(rows + word * panel_rows);
        for (std::size_t i = 0; i < count; ++i) counters[i].add(bits ^ references(i, word));
      }
      for (std::size_t i = 0; i < count; ++i) totals[i] += counters[i].total();
    }
    const std::size_t left = out.columns() - row;
    for (std::size_t i = 0; i < count; ++i) {
      left >= rows_per_vector ? store(&out(i, row), totals[i])
                              : store_first(&out(i, row), totals[i], left);
    }
  }
}

void distances(MatrixView<const std::uint32_t> references, const std::uint32_t* panels,
               MatrixView<std::uint32_t> out) noexcept {
  std::size_t done = 0;
  for (; done + 4 <= references.rows(); done += 4) {
    compare<4>(references.block(done, 4), panels, out.block(done, 4));
  }
  for (; done < references.rows(); ++done) {
    compare<1>(references.block(done, 1), panels, out.block(done, 1));
  }
}

}  // namespace

constinit const HammingKernels hamming_kernels{distances};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
