#pragma once

#include <cstdint>
#include <vector>

#include "etalonic/iei/sweep.hpp"
#include "iei/sweep/planner.hpp"

namespace etalonic::iei {

/// Everything measured at one delta, read as containers.
struct MeasuredField {
  const std::vector<std::size_t>& class_rows;
  const std::vector<ColumnCounts>& counts;
  std::size_t counts_row;
  MatrixView<const Candidate> candidates;  ///< Classes by levels.
  const FieldHistograms& histograms;
  Criterion criterion;

  /// Writes each class's radius at each level, and each level's mean criterion and compactness.
  void score(MatrixView<std::uint32_t> radii, std::span<double> criteria,
             std::span<double> compactnesses) const;
  /// The containers at one of the levels, in full.
  std::vector<SweptClass> describe(std::size_t level_index, double level) const;
};

}  // namespace etalonic::iei
