#include "simd/column_summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "etalonic/iei/blocks.hpp"
#include "iei/sweep/patches.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

constexpr std::size_t patch_rows = 64, task_columns = 1024, task_values = 1 << 20;

/// Adds `carry`, which is used up, to the columns from `first` on. What one term cannot hold
/// exactly passes to the next.
void add_exactly(std::vector<std::vector<double>>& terms, std::size_t first,
                 std::span<double> carry) {
  const auto add_with_carry = simd::column_summary_kernels().add_with_carry;
  for (std::size_t term = 0; add_with_carry(&terms[term][first], carry.data(), carry.size());) {
    if (++term == terms.size()) terms.emplace_back(terms.front().size());
  }
}

/// The exact sum of the values, rounded once (Shewchuk's method).
double rounded_sum(std::span<double> values) {
  std::size_t count = 0;  // values[0, count) are ascending and share no bits
  for (double carry : values) {
    std::size_t kept = 0;
    for (double part : values.first(count)) {
      if (std::abs(carry) < std::abs(part)) std::swap(carry, part);
      const double total = carry + part, error = part - (total - carry);
      if (error != 0) values[kept++] = error;
      carry = total;
    }
    values[kept] = carry;
    count = kept + 1;
  }
  double total = values[--count], error = 0;
  while (count > 0 && error == 0) {
    const double before = total, part = values[--count];
    total += part;
    error = part - (total - before);
  }
  // What looked like a tie is none if the smaller parts pull the same way as the error.
  const bool pulled = count > 0 && error != 0 && (error < 0) == (values[count - 1] < 0);
  return pulled && (total + 2 * error) - total == 2 * error ? total + 2 * error : total;
}

void merge_at(ColumnSummary& whole, std::size_t first, const ColumnSummary& part) {
  for (std::size_t i = 0; i < part.low.size(); ++i) {
    whole.low[first + i] = std::min(whole.low[first + i], part.low[i]);
    whole.high[first + i] = std::max(whole.high[first + i], part.high[i]);
  }
  for (std::vector<double> term : part.sum_terms) add_exactly(whole.sum_terms, first, term);
}

template <class T>
[[noreturn]] void refuse(simd::Patch<T> patch, const Location& corner, std::size_t first_row) {
  for (std::size_t i = 0;; ++i) {
    const std::size_t row = i / patch.columns, column = i % patch.columns;
    const double value = patch.row(row)[column];
    const Location at{corner.item, *corner.row + first_row + row, *corner.column + column, "class"};
    require(!std::isnan(value), "the value is NaN", at);
    require(!std::isinf(value), "the value is infinite", at);
    require(std::abs(value) <= simd::max_magnitude, "the value's magnitude is above 1e290", at);
  }
}

ColumnSummary summarize(const Rows& piece, bool with_sums, const Location& corner) {
  const auto& kernels = simd::column_summary_kernels();
  ColumnSummary summary(piece.columns, with_sums);
  std::vector<double> sums(piece.columns);
  PatchReader reader;
  for (std::size_t row = 0; row < piece.rows; row += patch_rows) {
    reader.read(piece.block(row, patch_rows), [&]<class T>(simd::Patch<T> patch) {
      if (!std::get<simd::WidenRanges<T>>(kernels.widen_ranges)(patch, summary.low.data(),
                                                                summary.high.data())) {
        refuse(patch, corner, row);
      }
      const std::size_t exact_rows = std::is_integral_v<T> ? patch.rows : 1;
      for (std::size_t i = 0; with_sums && i < patch.rows; i += exact_rows) {
        const simd::Patch<T> part{patch.row(i), exact_rows, patch.columns, patch.stride};
        std::get<simd::SumColumns<T>>(kernels.sum_columns)(part, sums.data());
        add_exactly(summary.sum_terms, 0, sums);
      }
    });
  }
  return summary;
}

}  // namespace

ColumnSummary::ColumnSummary(std::size_t columns, bool with_sums)
    : low(columns, std::numeric_limits<double>::infinity()),
      high(columns, -std::numeric_limits<double>::infinity()),
      sum_terms(with_sums, std::vector<double>(columns)) {}

void ColumnSummary::add(const Rows& block, std::size_t rows_class, std::size_t first_row,
                        const Execution& execution) {
  require(block.columns == low.size() && !low.empty(), "the block's width is not the summary's");
  const bool with_sums = !sum_terms.empty();
  const std::size_t stripes = divide_up(block.columns, task_columns);
  const std::size_t task_rows = task_values / std::min(block.columns, task_columns);
  const double bytes = double(block.rows * block.columns * block.value_bytes);
  std::mutex merging;
  parallel_for(stripes * divide_up(block.rows, task_rows), sized_for(bytes / 20, execution),
               [&](const Task& task) {
                 const std::size_t row = task.index / stripes * task_rows;
                 const std::size_t column = task.index % stripes * task_columns;
                 const Rows piece = block.block(row, task_rows).stripe(column, task_columns);
                 const ColumnSummary part =
                     summarize(piece, with_sums, {rows_class, first_row + row, column});
                 const std::scoped_lock lock(merging);
                 merge_at(*this, column, part);
               });
  rows += block.rows;
  integers &= block.kind != Rows::Kind::floating;
}

void ColumnSummary::merge(const ColumnSummary& other) {
  require(other.low.size() == low.size() && other.sum_terms.empty() == sum_terms.empty(),
          "the summaries are not of one class");
  merge_at(*this, 0, other);
  rows += other.rows;
  integers &= other.integers;
}

std::vector<double> ColumnSummary::means() const {
  require(!sum_terms.empty(), "the summary has no sums");
  std::vector<double> means(low.size()), terms(sum_terms.size());
  for (std::size_t column = 0; column < means.size(); ++column) {
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = sum_terms[i][column];
    means[column] = rounded_sum(terms) / double(rows);
  }
  return means;
}

}  // namespace etalonic::iei
