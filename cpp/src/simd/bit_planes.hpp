// Entry steps stored one bit at a time, so that a few logical operations on whole vectors turn
// them into the binary rows of any field.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/entry_steps.hpp"
#include "simd/hamming.hpp"

namespace etalonic::simd {

inline constexpr std::size_t step_bits = 8;
/// Binary rows are made for this many consecutive fields at once.
inline constexpr std::size_t field_group = 8;

struct BitPlaneKernels {
  /// Slices one panel's steps over one stripe. Each word of 32 columns becomes step_bits planes of
  /// panel_rows words. Columns past the last are given a step that no field reaches.
  void (*slice)(std::uint8_t* steps, std::size_t rows, std::size_t columns,
                std::uint32_t* planes) noexcept;
  /// Writes field_group sets of panels, `size` words each and `stride` apart, from `first_field`
  /// on.
  void (*binarize)(const std::uint32_t* planes, std::size_t size, std::size_t first_field,
                   std::uint32_t* panels, std::size_t stride) noexcept;
  /// Sets a bit in `masks` for each distance below the cut, and returns how many there are.
  std::size_t (*mark_within)(const std::uint32_t* distances, std::size_t count, std::uint32_t cut,
                             std::uint64_t* masks) noexcept;
  /// Adds one to the bin of each marked distance.
  void (*tally)(const std::uint32_t* distances, std::size_t count, const std::uint64_t* masks,
                std::uint32_t* bins) noexcept;
};

ETALONIC_DECLARE_KERNELS(BitPlaneKernels, bit_plane_kernels)

}  // namespace etalonic::simd
