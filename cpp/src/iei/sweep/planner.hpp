#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "etalonic/iei/blocks.hpp"
#include "simd/references.hpp"

namespace etalonic::iei {

/// One class at one grid point.
struct Candidate {
  std::uint32_t neighbour;
  std::uint32_t centre_distance;  ///< Below 2 it leaves room for no radius, and nothing is probed.
  std::uint32_t own_probe;
  std::uint32_t neighbour_probe;

  bool has_room() const noexcept { return centre_distance >= 2; }
  bool operator==(const Candidate&) const = default;
};

/// Turns one field's column counts into references, neighbours and the probes to run. References
/// are nested in the level and often repeat, so each distinct one is probed once.
class Planner {
 public:
  /// The levels ascend.
  Planner(std::span<const double> levels, const std::vector<std::size_t>& class_rows,
          std::size_t columns);

  /// Fills `candidates`, classes by levels.
  FieldProbes plan(const std::vector<ColumnCounts>& counts, std::size_t field,
                   MatrixView<Candidate> candidates);

 private:
  void pack_references(const std::vector<ColumnCounts>& counts, std::size_t field);
  void find_neighbours(MatrixView<Candidate> candidates);
  FieldProbes collect_probes(MatrixView<Candidate> candidates);

  const simd::ReferenceKernels& kernels_ = simd::reference_kernels();
  std::size_t columns_;
  std::size_t words_;
  Matrix<std::uint32_t> thresholds_;
  Matrix<std::uint32_t> reference_of_;
  std::vector<std::uint64_t> references_;
  std::vector<std::uint32_t> distances_;
  FieldProbes draft_;
};

}  // namespace etalonic::iei
