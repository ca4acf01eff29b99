#include "ahp/algebra.hpp"

#include <Eigen/LU>

namespace etalonic::ahp {
namespace {

using Dense = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Dense> dense(const Matrix<double>& matrix) {
  return {matrix.data(), Eigen::Index(matrix.rows()), Eigen::Index(matrix.columns())};
}

Eigen::Map<Dense> dense(Matrix<double>& matrix) {
  return {matrix.data(), Eigen::Index(matrix.rows()), Eigen::Index(matrix.columns())};
}

}  // namespace

Matrix<double> product(const Matrix<double>& a, const Matrix<double>& b) {
  Matrix<double> result(a.rows(), b.columns());
  dense(result).noalias() = dense(a) * dense(b);
  return result;
}

Matrix<double> transposed(const Matrix<double>& matrix) {
  Matrix<double> result(matrix.columns(), matrix.rows());
  dense(result) = dense(matrix).transpose();
  return result;
}

Matrix<double> solve(const Matrix<double>& a, const Matrix<double>& b) {
  Matrix<double> x(b.rows(), b.columns());
  dense(x) = Eigen::PartialPivLU<Dense>(dense(a)).solve(dense(b));
  return x;
}

}  // namespace etalonic::ahp
