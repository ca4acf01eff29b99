// One step of an online training law, over all the weights that it moves.
#pragma once

#include <cstddef>

#include "simd/dense.hpp"

namespace etalonic::simd {

/// Where a row of the covariance starts. Only its lower triangle is kept, in squares as wide as
/// the widest vector: half the memory is half the time.
constexpr std::size_t covariance_row(std::size_t row) noexcept {
  constexpr std::size_t side = padded<double>(1);
  return padded<double>(row + 1) * (row / side * side / 2 + row % side);
}

/// Vectors with a value for each moving weight, padded with zeros.
struct FilterVectors {
  std::size_t count;
  const double* jacobian;
  double* weights;
  double* direction;  ///< The covariance times the Jacobian.
  double* pending;    ///< The covariance has yet to lose this vector's outer product.
  double* step;
  double* change;    ///< Of the step, since the sample before.
  double* integral;  ///< The leaky mean of the steps.
  double* trace;     ///< How a higher rate would have moved the weights.
};

/// The Jacobian's product with each of those vectors.
struct Projections {
  double direction, trace, integral, change;
};

struct Move {
  double step, pending;  ///< These multiples of the direction.
  double integral_gain, derivative_gain;
  double leak;
  double trace_decay, trace;  ///< The trace decays and gains this multiple of the direction.
};

struct FilterKernels {
  /// Settles what is pending and finds the direction, in one pass over the covariance.
  void (*direct)(double* covariance, const FilterVectors&) noexcept;
  Projections (*project)(const FilterVectors&) noexcept;
  void (*move)(const FilterVectors&, const Move&) noexcept;
};

ETALONIC_DECLARE_KERNELS(FilterKernels, filter_kernels)

}  // namespace etalonic::simd
