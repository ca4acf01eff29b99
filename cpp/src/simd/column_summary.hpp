#pragma once

#include "simd/dispatch.hpp"
#include "simd/patch.hpp"

namespace etalonic::simd {

/// The largest magnitude that a sweep takes: sums of such values cannot overflow.
inline constexpr double max_magnitude = 1e290;

/// Widens each column's range to hold the patch. False if a value is NaN or beyond max_magnitude.
template <class T>
using WidenRanges = bool (*)(Patch<T> patch, double* low, double* high) noexcept;

/// Writes the column sums of a patch, which must be one row if its type is floating, so that they
/// are exact.
template <class T>
using SumColumns = void (*)(Patch<T> patch, double* sums) noexcept;

struct ColumnSummaryKernels {
  PerValueType<WidenRanges> widen_ranges;
  PerValueType<SumColumns> sum_columns;
  /// Adds `carry` to `sums`, leaving the rounding errors in `carry`. True if any is not zero.
  bool (*add_with_carry)(double* sums, double* carry, std::size_t count) noexcept;
};

ETALONIC_DECLARE_KERNELS(ColumnSummaryKernels, column_summary_kernels)

}  // namespace etalonic::simd
