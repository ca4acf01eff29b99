#pragma once

#include <cstdint>

#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// These pack the bits |x - centre| <= tolerance, decided in double, into one Hamming panel.
struct BinarizeKernels {
  void (*floats)(MatrixView<const float> rows, const double* centre, const double* tolerances,
                 std::uint32_t* panel) noexcept;
  void (*doubles)(MatrixView<const double> rows, const double* centre, const double* tolerances,
                  std::uint32_t* panel) noexcept;
};

ETALONIC_DECLARE_KERNELS(BinarizeKernels, binarize_kernels)

}  // namespace etalonic::simd
