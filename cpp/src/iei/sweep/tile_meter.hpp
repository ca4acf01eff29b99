#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "etalonic/iei/blocks.hpp"
#include "iei/sweep/quantizer.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"
#include "simd/bit_planes.hpp"

namespace etalonic::iei {

/// Measures tiles of one class's rows, small enough to stay in cache while every field passes over.
class TileMeter {
 public:
  static constexpr std::size_t max_rows = 512;

  /// `tile_rows` is a whole number of panels.
  TileMeter(const DistancePlan& plan, const Quantizer& quantize, std::size_t rows_class,
            std::size_t tile_rows);

  void measure(const Rows& tile, DistanceHistograms& histograms, const Task& task);

 private:
  static constexpr std::size_t probe_batch = 8;

  void slice(const Rows& tile);
  bool hopeless(const FieldProbes& field, const FieldHistograms& histograms,
                std::size_t probe) const;
  void run_probes(std::size_t field, std::span<const std::uint32_t> batch, std::size_t rows,
                  FieldHistograms& histograms);

  const simd::BitPlaneKernels& kernels_ = simd::bit_plane_kernels();
  const simd::HammingKernels& hamming_ = simd::hamming_kernels();
  const DistancePlan& plan_;
  const Quantizer& quantize_;
  std::size_t rows_class_;
  std::size_t words_;
  std::size_t panels_stride_;
  AlignedVector<std::uint32_t> planes_;
  AlignedVector<std::uint32_t> panels_;
  alignas(max_vector_bytes) std::uint32_t distances_[probe_batch][max_rows]{};
  std::vector<std::uint32_t> chosen_;
  PatchReader reader_;
};

}  // namespace etalonic::iei
