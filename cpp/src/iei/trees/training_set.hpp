#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "etalonic/iei/grow.hpp"
#include "iei/trees/sample.hpp"
#include "iei/trees/scale.hpp"

namespace etalonic::iei::trees {

/// A check in terms of bins. The low side holds the bins from 1 to `bin`.
struct Cut {
  std::uint32_t feature;
  std::uint8_t bin;
  bool missing_low;
  bool upper;  ///< Whether the low side passes.

  /// Unless missing readings are low, subtracting 1 wraps their bin round to the top.
  bool is_low(std::uint8_t reading) const noexcept {
    return std::uint8_t(reading - !missing_low) <= std::uint8_t(bin - !missing_low);
  }
  bool fails(std::uint8_t reading) const noexcept { return is_low(reading) != upper; }
};

/// The rows that have weight, ordered by class, with their readings as bins.
class TrainingSet {
 public:
  TrainingSet(const LabelledRows& data, const Weights& weights, const Execution& execution);

  std::size_t features() const noexcept { return scales_.size(); }
  std::size_t classes() const noexcept { return class_rows_.size(); }
  Rows all() const noexcept { return all_; }
  /// A whole vector may be read from any place in a row.
  MatrixView<const std::uint8_t> bins() const noexcept {
    return {bins_.data(), all_.size(), features()};
  }
  const double* weights() const noexcept { return weights_.data(); }
  bool unit_weights() const noexcept { return unit_weights_; }
  /// What counts as one row's evidence: the total weight over Kish's effective number of rows.
  double typical_weight(std::span<const ClassRun> runs) const noexcept;
  const Scale& scale(std::size_t feature) const noexcept { return scales_[feature]; }

  /// Replaces `runs` with those of the classes that occur in `rows`.
  void group(Rows rows, std::vector<ClassRun>& runs) const;
  /// Whether the run holds every row of its class.
  bool is_whole(const ClassRun& run) const noexcept {
    return run.rows.size() == class_rows_[run.label];
  }

  Check check(const Cut& cut) const noexcept {
    return {scales_[cut.feature].limit(cut.bin), cut.feature, cut.upper,
            cut.missing_low != cut.upper};
  }

 private:
  template <class T>
  void make_bins(MatrixView<const T> values, Rows sources, std::span<const ClassRun> runs,
                 const Execution& execution);

  std::vector<std::size_t> class_rows_;
  std::vector<std::uint32_t> all_;
  std::vector<std::uint32_t> labels_;
  std::vector<double> weights_;
  bool unit_weights_;
  std::vector<double> single_weights_;  ///< Of one repeat of each row, and capped.
  std::vector<Scale> scales_;
  std::vector<std::uint8_t> bins_;
};

}  // namespace etalonic::iei::trees
