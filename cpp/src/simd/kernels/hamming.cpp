#include "simd/hamming.hpp"

#include "simd/tier_begin.hpp"

#include "simd/popcount.hpp"
#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t rows_per_vector = lanes<std::uint32_t>;

/// Compares `count` references with `vectors` vectors of rows, so that each load serves several.
template <std::size_t count, std::size_t vectors>
inline void compare(const std::uint32_t* const* references, std::size_t words,
                    const std::uint32_t* panels, std::size_t first_row,
                    MatrixView<std::uint32_t> out) noexcept {
  const std::uint32_t* rows[vectors];
  for (std::size_t v = 0; v < vectors; ++v) {
    const std::size_t row = first_row + v * rows_per_vector;
    rows[v] = panels + row / panel_rows * panel_rows * words + row % panel_rows;
  }
  Words totals[count][vectors]{};
  for (std::size_t word = 0; word < words;) {
    BitCounter counters[count][vectors];
    const std::size_t end = std::min(words, word + BitCounter::capacity);
    for (; word < end; ++word) {
      for (std::size_t v = 0; v < vectors; ++v) {
        const Words bits = load(rows[v] + word * panel_rows);
        for (std::size_t i = 0; i < count; ++i) counters[i][v].add(bits ^ references[i][word]);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t v = 0; v < vectors; ++v) totals[i][v] += counters[i][v].total();
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t v = 0; v < vectors; ++v) {
      const std::size_t row = first_row + v * rows_per_vector;
      store_up_to(&out(i, row), totals[i][v], vectors > 1 ? rows_per_vector : out.columns() - row);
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
  for (; done < out.rows(); ++done) {
    compare_all<1>(references + done, words, panels, out.block(done, 1));
  }
}

}  // namespace

constinit const HammingKernels hamming_kernels{distances};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
