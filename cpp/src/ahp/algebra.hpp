// The dense algebra that the other files share. Only algebra.cpp includes Eigen.
#pragma once

#include <span>
#include <vector>

#include "etalonic/matrix.hpp"

namespace etalonic::ahp {

Matrix<double> product(const Matrix<double>& a, const Matrix<double>& b);
Matrix<double> transposed(const Matrix<double>& matrix);
/// The x for which a x = b.
Matrix<double> solve(const Matrix<double>& a, const Matrix<double>& b);

/// Scales the values to sum to 1, and returns what they summed to.
double normalise(std::span<double> values) noexcept;
/// Turns logarithms into weights that sum to 1.
void exponentiate(std::span<double> logs) noexcept;

struct Eigenpair {
  double value = 0;
  std::vector<double> vector;  ///< It sums to 1.
};

/// Of a connected non-negative matrix with a positive diagonal.
Eigenpair principal_eigenpair(MatrixView<const double> matrix);

}  // namespace etalonic::ahp
