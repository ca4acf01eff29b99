#pragma once

#include <span>

#include "etalonic/matrix.hpp"
#include "runtime/aligned.hpp"

namespace etalonic::nn {

/// Factors symmetric positive definite matrices of one size as U'U. It is written on the
/// dispatched product because Eigen, held to the baseline tier, would take most of a step's time.
class Cholesky {
 public:
  explicit Cholesky(std::size_t size);

  /// Factors the upper triangle of `matrix` plus a diagonal. False if that is not positive
  /// definite.
  template <class T>
  bool factor(MatrixView<const T> matrix, std::span<const double> diagonal);

  void solve(std::span<double> in_out) const;
  void inverse_diagonal(std::span<double> diagonal);

 private:
  double* at(AlignedVector<double>& values, std::size_t row, std::size_t column) const {
    return &values[row * stride_ + column];
  }
  /// Subtracts from rows of `values` their multiples, by U', of its earlier rows [from, to).
  void eliminate(AlignedVector<double>& values, std::size_t rows, std::size_t from, std::size_t to,
                 std::size_t first_column, std::size_t end_column);

  std::size_t size_, stride_;
  AlignedVector<double> upper_, inverse_;
};

}  // namespace etalonic::nn
