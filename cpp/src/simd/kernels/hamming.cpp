#include "simd/hamming.hpp"

#include "simd/tier_begin.hpp"

#include "simd/popcount.hpp"
#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t rows_per_vector = lanes<std::uint32_t>;

/// Compares `count` references with `vectors` vectors of rows, so that each load serves several.
template <std::size_t count, std::size_t vectors>
[[gnu::always_inline]] inline void compare(const std::uint32_t* const* references,
                                           std::size_t words, const std::uint32_t* panels,
                                           std::size_t first_row,
                                           MatrixView<std::uint32_t> out) noexcept {
  const std::uint32_t* rows =
      panels + first_row / panel_rows * panel_rows * words + first_row % panel_rows;
  const std::size_t left = vectors > 1 ? rows_per_vector : out.columns() - first_row;
  for (std::size_t first = 0; first < words; first += BitCounter::capacity) {
    BitCounter counters[vectors * count];
    const std::size_t last = std::min(words, first + BitCounter::capacity);
    for (std::size_t word = first; word < last; ++word) {
#pragma GCC unroll 16
      for (std::size_t k = 0; k < vectors * count; ++k) {
        const std::size_t row = k / count * rows_per_vector;
        const Words bits =
            load(rows + (row / panel_rows * words + word) * panel_rows + row % panel_rows);
        counters[k].add(bits ^ references[k % count][word]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t k = 0; k < vectors * count; ++k) {
      std::uint32_t* to = &out(k % count, first_row + k / count * rows_per_vector);
      store_up_to(to, counters[k].total() + (first > 0 ? load_up_to(to, left) : Words{}), left);
    }
  }
}

template <std::size_t count>
void compare_all(const std::uint32_t* const* references, std::size_t words,
                 const std::uint32_t* panels, MatrixView<std::uint32_t> out) noexcept {
  constexpr std::size_t vectors = vector_bytes == 64 ? 4 : 2;  // as many as the registers hold
  std::size_t row = 0;
  for (; row + vectors * rows_per_vector <= out.columns(); row += vectors * rows_per_vector) {
    compare<count, vectors>(references, words, panels, row, out);
  }
  for (; row < out.columns(); row += rows_per_vector) {
    compare<count, 1>(references, words, panels, row, out);
  }
}

void distances(const std::uint32_t* const* references, std::size_t words,
               const std::uint32_t* panels, MatrixView<std::uint32_t> out) noexcept {
  std::size_t done = 0;
  for (; done + 4 <= out.rows(); done += 4) {
    compare_all<4>(references + done, words, panels, out.block(done, 4));
  }
  const auto rest = out.block(done, out.rows() - done);
  if (rest.rows() == 3) compare_all<3>(references + done, words, panels, rest);
  if (rest.rows() == 2) compare_all<2>(references + done, words, panels, rest);
  if (rest.rows() == 1) compare_all<1>(references + done, words, panels, rest);
}

}  // namespace

constinit const HammingKernels hamming_kernels{distances};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
