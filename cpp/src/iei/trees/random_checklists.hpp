#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "iei/trees/training_set.hpp"
#include "runtime/random.hpp"
#include "simd/tree_search.hpp"

namespace etalonic::iei::trees {

/// Draws the checklists of one tree of a forest.
class RandomChecklists {
 public:
  RandomChecklists(const TrainingSet& data, const ForestOptions& options, std::size_t tree);

  /// Checks that a random class tends to pass and the rest to fail. The best is first.
  std::span<const Cut> draw(std::span<const ClassRun> runs);

 private:
  /// Samples the base class and then the others into sides_, and returns the first part's size.
  std::size_t take_sides(std::span<const ClassRun> runs);
  /// Moves some of the features that vary to the front of features_, and returns their number.
  std::size_t draw_features();
  void draw_limits(Rows features, Rows own, Rows rest);
  /// The limit that best tells the sides apart.
  std::uint8_t best_limit(std::uint32_t feature, Rows own, Rows rest) const noexcept;
  /// Counts the rows on the low side of each limit.
  void count_low_sides(Rows features, Rows own, Rows rest);
  std::span<const Cut> keep_the_best(Rows features, float own, float rest);

  const simd::TreeSearchKernels& kernels_ = simd::tree_search_kernels();
  const TrainingSet& data_;
  const std::size_t max_checks_;
  const std::size_t max_features_;
  Random random_;
  // Some data wants long lists and some single checks, so the trees differ in these.
  const float least_merit_;  ///< For a check to be kept, as a share of the best check's.
  const bool between_rows_;  ///< Whether limits fall between two rows, or anywhere in the range.
  const bool exact_;  ///< Whether large nodes seek their limits, as hard tolerances call for.

  std::vector<ClassRun> others_;
  std::vector<std::uint32_t> sides_;
  std::vector<std::uint32_t> features_;
  // For each feature.
  std::vector<std::uint8_t> least_, least_present_, greatest_, last_low_, zeros_;
  std::vector<bool> missing_low_;
  std::vector<std::uint16_t> own_low_, rest_low_, own_missing_, rest_missing_;
  // For each feature drawn.
  std::vector<Scale::Search> searches_;
  std::vector<float> merits_;
  std::vector<std::uint32_t> kept_;
  std::vector<Cut> cuts_;
};

}  // namespace etalonic::iei::trees
