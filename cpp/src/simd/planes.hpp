#pragma once

#include <cstddef>

#include "etalonic/image.hpp"
#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// One value for each pixel. Kernels read whole vectors, so the stride is a multiple of
/// plane_padding, and that many more values follow the last row.
using Plane = MatrixView<float>;
inline constexpr std::size_t plane_padding = 16;

struct PlaneKernels {
  /// Writes each pixel's sum of weight * (channel - origin), and zeros to the padding.
  void (*mix)(const ImageView& image, const float* weights, double origin, Plane plane) noexcept;
};

ETALONIC_DECLARE_KERNELS(PlaneKernels, plane_kernels)

/// A value to subtract from all pixels, so that doubles far from zero keep their detail as floats.
inline double origin_of(const ImageView& image) noexcept {
  const auto* doubles = std::get_if<MatrixView<const double>>(&image.samples());
  return doubles ? (*doubles)(0, 0) : 0;
}

}  // namespace etalonic::simd
