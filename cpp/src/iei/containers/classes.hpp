#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

#include "etalonic/error.hpp"
#include "etalonic/iei/labelled_rows.hpp"
#include "etalonic/iei/rows.hpp"

namespace etalonic::iei {

/// A copy of the rows in class order.
template <class T>
struct SortedClasses {
  std::vector<std::size_t> starts;
  Matrix<T> rows;
  std::vector<Rows> blocks;

  SortedClasses(MatrixView<const T> values, const LabelledRows& data)
      : starts(data.classes + 1), rows(values.rows(), values.columns()) {
    for (const std::int32_t label : data.labels) ++starts[label + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::size_t> next = starts;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      const auto readings = values.row(row);
      const auto gap = std::ranges::find_if(readings, [](T x) { return std::isnan(x); });
      require(gap == readings.end(), "the reading is missing",
              {.row = row, .column = std::size_t(gap - readings.begin())});
      std::ranges::copy(readings, rows.row(next[data.labels[row]]++).begin());
    }
    for (std::size_t k = 0; k < data.classes; ++k) {
      blocks.emplace_back(rows.view().block(starts[k], starts[k + 1] - starts[k]));
    }
  }
};

/// The standard deviation of each column.
template <class T>
std::vector<double> spreads(const Matrix<T>& rows) {
  std::vector<double> reach(rows.columns(), std::numeric_limits<double>::min());
  std::vector<double> sums(rows.columns()), squares(rows.columns());
  // Offsets from the first row, as shares of the largest, neither cancel nor overflow.
  const auto offset = [&](std::size_t row, std::size_t i) {
    return rows(row, i) / 2.0 - rows(0, i) / 2.0;
  };
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (std::size_t i = 0; i < reach.size(); ++i) {
      reach[i] = std::max(reach[i], std::abs(offset(row, i)));
    }
  }
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (std::size_t i = 0; i < reach.size(); ++i) {
      const double share = offset(row, i) / reach[i];
      sums[i] += share;
      squares[i] += share * share;
    }
  }
  const auto count = double(rows.rows());
  for (std::size_t i = 0; i < reach.size(); ++i) {
    const double variance = (squares[i] - sums[i] * sums[i] / count) / count;
    reach[i] = std::min(1e300, 2 * reach[i] * std::sqrt(variance));
  }
  return reach;
}

}  // namespace etalonic::iei
