#pragma once

#include <array>
#include <cstddef>

#include "simd/planes.hpp"

namespace etalonic::simd {

/// Means over a plane of some difference d, and all 0 where the plane is too small to take it.
struct Moments {
  float absolute = 0;       ///< |d|
  float square = 0;         ///< d d
  float signed_square = 0;  ///< d |d|
};

struct Brightness {
  float mean = 0;
  Moments deviation;
  float share_above = 0;
};

/// Differences between pixels that lie one step apart.
struct Differences {
  std::array<Moments, 4> slopes;  ///< Across, down, and along the falling and rising diagonals.
  std::array<Moments, 2> bends;   ///< Twice a pixel less its two neighbours: across and down.
  std::array<float, 5> ranks;     ///< The shares of pixels that have 0 to 4 brighter neighbours.
};

struct TextureKernels {
  Brightness (*brightness)(Plane plane) noexcept;
  void (*clamp)(Plane plane, float low, float high) noexcept;
  Differences (*differences)(Plane plane, std::size_t step) noexcept;
  /// The mean absolute slope across, plus that down.
  float (*roughness)(Plane plane, std::size_t step) noexcept;
};

ETALONIC_DECLARE_KERNELS(TextureKernels, texture_kernels)

}  // namespace etalonic::simd
