#pragma once

#include <cstddef>
#include <cstdint>

#include "etalonic/iei/criterion.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

struct Contender {
  std::uint32_t radius;
  std::uint32_t hits;
  std::uint32_t false_hits;
  float estimate;
};

struct RadiusSearchKernels {
  /// Writes, in ascending order, the few working radii whose score in floats is near enough to the
  /// top to be the best, and returns how many. Each admits a new own row, so `out` needs room for
  /// no more than own.rows / 2 + 2.
  std::size_t (*shortlist)(iei::Criterion criterion, iei::DistanceCounts own,
                           iei::DistanceCounts neighbour, Contender* out) noexcept;
};

ETALONIC_DECLARE_KERNELS(RadiusSearchKernels, radius_search_kernels)

}  // namespace etalonic::simd
