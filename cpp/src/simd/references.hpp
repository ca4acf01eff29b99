#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// The length of a packed reference that these kernels use, in 64-bit words.
constexpr std::size_t reference_words(std::size_t columns) noexcept { return (columns + 63) / 64; }

struct ReferenceKernels {
  /// Packs the distinct references `ones > threshold` for ascending thresholds, one after another,
  /// and writes which of them each threshold gives. Returns how many there are.
  std::size_t (*pack_distinct)(std::span<const std::uint32_t> ones,
                               std::span<const std::uint32_t> thresholds, std::uint64_t* references,
                               std::uint32_t* reference_of) noexcept;
  /// For each level, the distance between two classes' references, as pack_distinct gave them.
  void (*distances_by_level)(const std::uint64_t* references, std::size_t words,
                             const std::uint32_t* first_of, const std::uint32_t* second_of,
                             std::span<std::uint32_t> distances) noexcept;
};

ETALONIC_DECLARE_KERNELS(ReferenceKernels, reference_kernels)

}  // namespace etalonic::simd
