#pragma once

#include <cstddef>
#include <cstdint>

#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// A panel holds this many packed rows with their 32-bit words interleaved: word 0 of every row,
/// then word 1. Each vector lane then follows one row, and no horizontal sum is needed.
inline constexpr std::size_t panel_rows = 16;

struct HammingKernels {
  /// Writes the distance from each of distances.rows() references, `words` long, to each of the
  /// first distances.columns() panel rows.
  void (*distances)(const std::uint32_t* const* references, std::size_t words,
                    const std::uint32_t* panels, MatrixView<std::uint32_t> distances) noexcept;
};

ETALONIC_DECLARE_KERNELS(HammingKernels, hamming_kernels)

}  // namespace etalonic::simd
