#pragma once

#include <cstddef>

#include "simd/planes.hpp"

namespace etalonic::simd {

/// The median and the gradient together reach this far to the right of a pixel and below it.
inline constexpr std::size_t sharpness_reach = 8;

/// Over the pixels of a plane that lie sharpness_reach / 2 or more inside its edges.
struct DetailSums {
  float energy;  ///< Not finite when some pixel is not.
  float total;
  float minimum;
};

struct SharpnessKernels {
  /// Overwrites the plane.
  DetailSums (*detail)(Plane plane) noexcept;
};

ETALONIC_DECLARE_KERNELS(SharpnessKernels, sharpness_kernels)

}  // namespace etalonic::simd
