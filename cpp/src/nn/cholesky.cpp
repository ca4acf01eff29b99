#include "nn/cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "simd/dense.hpp"

namespace etalonic::nn {
namespace {

constexpr std::size_t band = simd::padded<double>(1), panel = 4 * band;

}  // namespace

Cholesky::Cholesky(std::size_t size)
    : size_(size), stride_(simd::padded<double>(size) | band), upper_(size * stride_) {}

void Cholesky::eliminate(AlignedVector<double>& values, std::size_t rows, std::size_t from,
                         std::size_t to, std::size_t first_column, std::size_t end_column) {
  if (from == to) return;
  simd::dense<double>().multiply({rows, end_column - first_column, to - from, at(upper_, from, to),
                                  1, stride_, at(values, from, first_column), stride_,
                                  at(values, to, first_column), stride_, simd::Update::subtract});
}

template <class T>
bool Cholesky::factor(MatrixView<const T> matrix, std::span<const double> diagonal) {
  for (std::size_t first = 0; first < size_; first += band) {
    const std::size_t end = std::min(size_, first + band);
    for (std::size_t row = first; row < end; ++row) {
      std::copy_n(&matrix(row, first), size_ - first, at(upper_, row, first));
      *at(upper_, row, row) += diagonal[row];
    }
    eliminate(upper_, end - first, 0, first, first, size_);
    for (std::size_t row = first; row < end; ++row) {
      eliminate(upper_, 1, first, row, first, size_);
      double* values = at(upper_, row, 0);
      if (!(values[row] > 0)) return false;
      const double factor = 1 / std::sqrt(values[row]);
      for (std::size_t column = row; column < size_; ++column) values[column] *= factor;
    }
  }
  return true;
}

template bool Cholesky::factor(MatrixView<const float>, std::span<const double>);
template bool Cholesky::factor(MatrixView<const double>, std::span<const double>);

void Cholesky::solve(std::span<double> in_out) const {
  const auto& dense = simd::dense<double>();
  double* x = in_out.data();
  for (std::size_t row = 0; row < size_; ++row) {
    const double* pivot = &upper_[row * stride_ + row];
    x[row] /= *pivot;
    dense.add_scaled(-x[row], pivot + 1, x + row + 1, size_ - row - 1);
  }
  for (std::size_t row = size_; row-- > 0;) {
    const double* pivot = &upper_[row * stride_ + row];
    x[row] = (x[row] - dense.dot(pivot + 1, x + row + 1, size_ - row - 1)) / *pivot;
  }
}

void Cholesky::inverse_diagonal(std::span<double> diagonal) {
  // The inverse is Y'Y for the lower triangular Y that solves U'Y = I.
  inverse_.resize(upper_.size());
  std::ranges::fill(diagonal, 0);
  for (std::size_t first = 0; first < size_; first += band) {
    const std::size_t end = std::min(size_, first + band);
    for (std::size_t row = first; row < end; ++row) {
      std::fill_n(at(inverse_, row, 0), end, 0);
      *at(inverse_, row, row) = 1;
    }
    for (std::size_t column = 0; column < first; column += panel) {
      eliminate(inverse_, end - first, column, first, column, std::min(first, column + panel));
    }
    for (std::size_t row = first; row < end; ++row) {
      eliminate(inverse_, 1, first, row, 0, row);
      double* values = at(inverse_, row, 0);
      const double factor = 1 / *at(upper_, row, row);
      for (std::size_t column = 0; column <= row; ++column) {
        values[column] *= factor;
        diagonal[column] += values[column] * values[column];
      }
    }
  }
}

}  // namespace etalonic::nn
