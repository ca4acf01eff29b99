// The three passes that a sweep makes over rows. Each adds a block to a partial result, and partial
// results merge, so blocks may be streamed or spread over machines in any order and any sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/iei/rows.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::iei {

/// First pass: each column's range and, if wanted, its exact sum.
struct ColumnSummary {
  ColumnSummary(std::size_t columns, bool with_sums);

  /// Throws InputError at NaN, infinity or a magnitude above 1e290. The error's location counts
  /// from `first_row` of class `rows_class`.
  void add(const Rows& block, std::size_t rows_class, std::size_t first_row,
           const Execution& execution = {});
  void merge(const ColumnSummary& other);
  /// The correctly rounded sums, divided by the number of rows.
  std::vector<double> means() const;

  std::size_t rows = 0;
  bool integers = true;  ///< Whether every block had an integer type.
  std::vector<double> low;
  std::vector<double> high;
  /// Rows that add up to the sums with no rounding at all, so the order of blocks cannot matter.
  std::vector<std::vector<double>> sum_terms;
};

/// A slice of the delta grid. Column i of a row is in field j when
/// |x - centre[i]| <= deltas[j] * scale[i].
struct ToleranceFields {
  static constexpr std::size_t max_deltas = 255;

  std::vector<double> centre;
  std::vector<double> scale;
  std::vector<double> deltas;  ///< Ascending.
};

/// Second pass: for each field and column, how many of a class's rows are in tolerance.
struct ColumnCounts {
  explicit ColumnCounts(const ToleranceFields& fields)
      : ones(fields.deltas.size(), fields.centre.size()) {}

  void add(const Rows& block, const ToleranceFields& fields, const Execution& execution = {});
  void merge(const ColumnCounts& other);

  Matrix<std::uint32_t> ones;
};

/// Asks for the distances from one reference to the rows of one class.
struct Probe {
  std::uint32_t rows_class;
  std::uint32_t reference;
  std::uint32_t cut;        ///< Only smaller distances are counted.
  std::uint32_t own_probe;  ///< The probe of the same reference against its own class.
};

/// The distinct references of all levels at one delta, and what to measure from them.
struct FieldProbes {
  std::vector<std::uint32_t> references;  ///< Packed rows, 32 columns to a word.
  std::vector<Probe> probes;

  std::size_t most_bins() const noexcept {
    std::size_t bins = 0;
    for (const Probe& probe : probes) bins += probe.cut;
    return bins;
  }
};

struct DistancePlan {
  ToleranceFields fields;
  std::vector<std::size_t> class_rows;
  std::vector<FieldProbes> by_field;
};

/// The histograms of one field's probes. A probe takes memory only once a row is within its cut.
struct FieldHistograms {
  static constexpr std::size_t unused = -1;

  std::vector<std::uint32_t> beyond_cut;  ///< For each probe, the rows seen at or past its cut.
  std::vector<std::size_t> first_bin;
  std::vector<std::uint32_t> bins;

  /// Empty while no row is within the cut.
  std::span<const std::uint32_t> of(std::size_t probe, std::size_t cut) const noexcept {
    if (first_bin[probe] == unused) return {};
    return {bins.data() + first_bin[probe], cut};
  }

  std::uint32_t* bins_for(std::size_t probe, std::size_t cut) {
    if (first_bin[probe] == unused) {
      first_bin[probe] = bins.size();
      bins.resize(bins.size() + cut);
    }
    return &bins[first_bin[probe]];
  }
};

/// Third pass. A reference is given up, and its histograms left incomplete, once more than half of
/// its own class lies beyond the cut: it can have no working radius.
struct DistanceHistograms {
  DistanceHistograms() = default;
  explicit DistanceHistograms(const DistancePlan& plan);

  void add(const Rows& block, std::size_t rows_class, const DistancePlan& plan,
           const Execution& execution = {});
  void merge(const DistanceHistograms& other, const DistancePlan& plan);

  std::vector<FieldHistograms> by_field;
};

}  // namespace etalonic::iei
