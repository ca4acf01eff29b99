#include "etalonic/iei/hamming.hpp"

#include <algorithm>
#include <cstring>

#include "etalonic/error.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"
#include "simd/hamming.hpp"

namespace etalonic::iei {
namespace {

using simd::panel_rows;

Matrix<std::uint32_t> as_words(MatrixView<const std::uint8_t> rows) {
  Matrix<std::uint32_t> words(rows.rows(), divide_up(rows.columns(), 4));
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    std::memcpy(words.row(row).data(), rows.row(row).data(), rows.columns());
  }
  return words;
}

void interleave(MatrixView<const std::uint8_t> rows, std::uint32_t* panels) {
  const std::size_t whole_words = rows.columns() / 4, spare_bytes = rows.columns() % 4;
  const std::size_t words = divide_up(rows.columns(), 4);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    const std::uint8_t* from = rows.row(row).data();
    std::uint32_t* to = panels + row / panel_rows * panel_rows * words + row % panel_rows;
    for (std::size_t word = 0; word < whole_words; ++word) {
      std::memcpy(to + word * panel_rows, from + word * 4, 4);
    }
    if (spare_bytes) {
      std::memcpy(to + whole_words * panel_rows, from + whole_words * 4, spare_bytes);
    }
  }
}

}  // namespace

void hamming(MatrixView<const std::uint8_t> a, MatrixView<const std::uint8_t> b,
             MatrixView<std::int32_t> distances, const Execution& execution) {
  require(a.columns() == b.columns(), "a and b must have rows of the same length");
  require(a.columns() > 0 && a.columns() < 1U << 28, "rows must hold from 1 to 2^28 - 1 bytes");
  require(distances.rows() == a.rows() && distances.columns() == b.rows(),
          "distances must have a row for each row of a and a column for each row of b");
  const auto& kernels = simd::hamming_kernels();
  const Matrix<std::uint32_t> a_words = as_words(a);
  const std::size_t words = a_words.columns();
  std::vector<const std::uint32_t*> references(a.rows());
  for (std::size_t row = 0; row < a.rows(); ++row) references[row] = &a_words(row, 0);

  // A task's rows of b stay in the first-level cache while its rows of a pass by.
  const std::size_t b_step = round_up(divide_up(6144, words), panel_rows), a_step = 1024;
  const std::size_t b_blocks = divide_up(b.rows(), b_step);
  const std::size_t tasks = b_blocks * divide_up(a.rows(), a_step);
  const Execution sized =
      sized_for(double(a.rows() * b.rows()) * double(words + 4) / 64, execution);
  std::vector<AlignedVector<std::uint32_t>> panels(worker_count(tasks, sized));
  parallel_for(tasks, sized, [&](const Task& task) {
    const std::size_t a_first = task.index / b_blocks * a_step;
    const std::size_t b_first = task.index % b_blocks * b_step;
    const std::size_t a_rows = std::min(a_step, a.rows() - a_first);
    const std::size_t b_rows = std::min(b_step, b.rows() - b_first);
    panels[task.worker].resize(round_up(b_rows, panel_rows) * words);
    interleave(b.block(b_first, b_rows), panels[task.worker].data());
    auto* corner = reinterpret_cast<std::uint32_t*>(&distances(a_first, b_first));
    kernels.distances(&references[a_first], words, panels[task.worker].data(),
                      {corner, a_rows, b_rows, distances.stride()});
  });
}

}  // namespace etalonic::iei
