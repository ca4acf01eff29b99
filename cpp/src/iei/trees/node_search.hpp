// The search for the checks of one node of a pruned tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "iei/trees/training_set.hpp"
#include "runtime/parallel.hpp"
#include "simd/tree_search.hpp"

namespace etalonic::iei::trees {

/// A sample of a node's rows, with each feature's bins merged into a few codes of equal weight.
class CodedSample {
 public:
  CodedSample(const TrainingSet& data, std::span<const ClassRun> runs);

  double typical_weight() const noexcept { return typical_weight_; }
  const Sample& sample() const noexcept { return sample_; }
  std::span<const simd::Panel> panels() const noexcept { return panels_; }
  std::uint8_t code(std::size_t row, std::size_t feature) const noexcept {
    return codes_[place(row, feature)];
  }
  std::size_t last_code(std::size_t feature) const noexcept { return codings_[feature].last_code; }

  /// Turns a cut of codes into one of bins, in the middle of its gap. Where the sample has no
  /// missing readings, they go with the heavier side.
  Cut in_bins(Cut coded) const noexcept;

 private:
  struct Coding {
    std::uint8_t first_bins[simd::panel_codes];
    std::uint8_t last_bins[simd::panel_codes];
    std::uint8_t last_code = 0;
    std::uint8_t middle_code = 0;
    bool has_missing = false;
  };

  std::size_t place(std::size_t row, std::size_t feature) const noexcept {
    constexpr std::size_t width = simd::panel_features;
    return (feature / width * sample_.rows.size() + row) * width + feature % width;
  }
  void encode(std::size_t feature, double total_weight);

  const TrainingSet& data_;
  Sample sample_;
  double typical_weight_;
  std::vector<Coding> codings_;
  std::vector<std::uint8_t> codes_;
  std::vector<simd::Panel> panels_;
};

/// The one check that tells most about the classes, if any divides the rows.
std::optional<Cut> best_cut(const TrainingSet& data, std::span<const ClassRun> runs,
                            const CodedSample& coded, double least_weight);

/// Checks that the classes marked in `base` pass and the others fail. Each is the one that most
/// lowers a logistic loss of the number of failures, so it mends the errors of those before it.
std::vector<Cut> boost_checklist(const CodedSample& coded, const std::vector<bool>& base,
                                 std::size_t max_checks, const Task& task);

}  // namespace etalonic::iei::trees
