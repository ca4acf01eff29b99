// Training of container trees and forests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "etalonic/execution.hpp"
#include "etalonic/iei/forest.hpp"
#include "etalonic/iei/labelled_rows.hpp"

namespace etalonic::iei {

/// Either list may be empty. A weight of 0 leaves rows out.
struct Weights {
  /// Whole numbers count as repeats of the row. Other weights are scaled to a mean of 1.
  std::span<const double> rows{};
  /// These move weight between the classes and leave its total as it was.
  std::span<const double> classes{};
};

struct SizeLimits {
  std::size_t max_checks = 32;  ///< In one container.
  std::optional<std::size_t> max_depth{};
  double min_leaf_weight = 0;
};

struct TreeOptions {
  SizeLimits limits{};
  /// Scales the information that a container must gain to be kept. 0 keeps every one.
  double pruning = 1;
};

struct ForestOptions {
  SizeLimits limits{};
  std::size_t trees = 100;
  /// How many features each container draws. By default, 3 times the square root of their number.
  std::optional<std::size_t> max_features{};
  std::uint64_t seed = 0;
};

/// One pruned tree. Nothing in it is random.
Forest grow_tree(const LabelledRows& data, const TreeOptions& options = {},
                 const Weights& weights = {}, const Execution& execution = {});

/// Unpruned trees whose containers have random base classes, features and limits.
Forest grow_forest(const LabelledRows& data, const ForestOptions& options = {},
                   const Weights& weights = {}, const Execution& execution = {});

}  // namespace etalonic::iei
