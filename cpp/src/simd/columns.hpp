// Bringing the user's rows into a network: column statistics, scaling and transposition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>

#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// (value - offset) * factor for each column, in padded arrays. Subtracting first, in the wider of
/// the two types, keeps the digits of a column that varies little about a large value.
template <class T>
struct Standardizer {
  const T* offsets = nullptr;  ///< Null leaves the values as they are.
  const T* factors = nullptr;
};

template <class From, class To>
struct ColumnOps {
  using Wide = std::common_type_t<From, To>;

  /// Writes column j of the chosen rows to out + j * stride, padded with repeats of the last.
  void (*gather)(const MatrixView<const From>& table, std::span<const std::uint32_t> rows,
                 Standardizer<Wide> standardizer, To* out, std::size_t stride) noexcept;
};

template <class From>
struct MomentOps {
  /// Adds each column's weighted deviations from `centres`, and their squares, to padded arrays.
  /// `weights` is null or has a weight for every row of the table.
  void (*add_moments)(const MatrixView<const From>& table, std::span<const std::uint32_t> rows,
                      const double* weights, const double* centres, double* sums,
                      double* squares) noexcept;
};

using ColumnKernels =
    std::tuple<ColumnOps<float, float>, ColumnOps<float, double>, ColumnOps<double, float>,
               ColumnOps<double, double>, MomentOps<float>, MomentOps<double>>;
ETALONIC_DECLARE_KERNELS(ColumnKernels, column_kernels)

template <class From, class To>
const ColumnOps<From, To>& columns() {
  return std::get<ColumnOps<From, To>>(column_kernels());
}

}  // namespace etalonic::simd
