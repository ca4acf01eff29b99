#pragma once

#include <cstddef>

#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// The power method stops when a step changes no weight by more than this share of itself.
inline constexpr double perron_tolerance = 1e-13;
inline constexpr std::size_t perron_steps = 120;
/// Past this many items, the interleaved matrices would not fit the first-level cache.
inline constexpr std::size_t max_interleaved_items = 24;

struct PerronKernels {
  /// Runs the power method on a stack of small matrices, one to a vector lane. lambda_max is NaN
  /// for any that does not settle, or is not exactly reciprocal with cells up to `max_cell`.
  void (*solve_stack)(MatrixView<const double> stack, double max_cell, MatrixView<double> weights,
                      double* lambda_max) noexcept;
  /// Whether a matrix of at least eight rows is exactly reciprocal, with cells up to `max_cell`.
  bool (*is_reciprocal)(MatrixView<const double> matrix, double max_cell) noexcept;
  void (*multiply)(MatrixView<const double> matrix, const double* vector, double* product) noexcept;
};

ETALONIC_DECLARE_KERNELS(PerronKernels, perron_kernels)

}  // namespace etalonic::simd
