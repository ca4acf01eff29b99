// The information that a division of weighted rows gives about their classes, in nats.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "etalonic/matrix.hpp"

namespace etalonic::iei::trees {

/// x ln x for the whole numbers below its size.
const std::array<double, 4096>& x_log_x_table();

/// Computes x ln x. Most weights are small whole numbers, and those are looked up.
class XLogX {
 public:
  bool is_listed(double x) const noexcept {
    const double kept = std::min(std::abs(x), double(table_.size() - 1));
    return double(int(kept)) == x;
  }
  double listed(int x) const noexcept { return table_[x]; }
  double operator()(double x) const noexcept {
    return is_listed(x) ? listed(int(x)) : x > 0 ? x * std::log(x) : 0;
  }

 private:
  const std::array<double, 4096>& table_ = x_log_x_table();
};

/// The entropy of the classes, times their total weight.
double entropy(std::span<const double> class_weights);

struct Division {
  double gain = -1;  ///< Negative when no division is possible.
  /// Dividing after any step from `first` to `last` parts the rows in the same way.
  std::size_t first = 0;
  std::size_t last = 0;

  bool found() const noexcept { return gain >= 0; }
};

/// The best place to cut a histogram with a row for each class and a column for each step, among
/// those that leave some weight, and at least `least`, on each side.
Division best_division(MatrixView<const double> histogram, double least);

}  // namespace etalonic::iei::trees
