// Learning one container for each class: a sweep, then the sequential stages.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/iei/containers.hpp"
#include "etalonic/iei/labelled_rows.hpp"

namespace etalonic::iei {

enum class Stage { sweep, class_levels, feature_levels, feature_tolerances };

std::string_view name(Stage stage) noexcept;

struct LearnOptions {
  std::vector<double> deltas{};  ///< As in SweepOptions, and likewise the levels.
  std::vector<double> levels{};
  /// By default, the one of the ten largest classes that leads to the fewest training errors.
  std::optional<std::size_t> base{};
  /// A factor on delta for each column. Empty: the column's standard deviation.
  std::vector<double> scale{};
  Criterion criterion = Criterion::shannon;
  bool class_levels = true;
  bool feature_levels = true;
  bool feature_tolerances = true;
};

/// The means over the classes when a stage ended.
struct StageResult {
  Stage stage;
  double criterion;
  double compactness;
};

struct Learned {
  Containers containers;
  std::size_t base;
  std::vector<double> levels;  ///< Each class's selection level.
  std::vector<StageResult> history;
};

/// Sweeps, and then repeats the chosen stages until a pass through them changes nothing. Each
/// accepts only a better criterion or, at the same criterion, a smaller compactness.
Learned learn_containers(const LabelledRows& data, const LearnOptions& options = {},
                         const Execution& execution = {});

}  // namespace etalonic::iei
