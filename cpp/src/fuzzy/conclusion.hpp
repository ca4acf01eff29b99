// One rule's network: training it, and finding the inputs that it can do without.
#pragma once

#include <optional>

#include "etalonic/execution.hpp"
#include "fuzzy/columns.hpp"

namespace etalonic::fuzzy {

/// The rows where a rule applies, each weighted by its membership.
struct Share {
  Share(Table all_inputs, Table all_targets, const Matrix<double>& memberships, std::size_t rule);

  Matrix<double> inputs, targets;
  std::vector<double> weights;
};

struct Recipe {
  std::optional<std::vector<std::size_t>> hidden_layer_sizes;
  bool draft;  ///< Trained just enough to compare with other drafts.
  std::uint64_t seed;
};

/// It takes whole rows, and gives weight to these columns only.
nn::Ensemble train_conclusion(const Share& share, const Columns& columns, const Recipe& recipe,
                              const Execution& execution);

/// Each row's squared errors, over the targets' variances and summed.
std::vector<double> row_losses(Table predicted, Table targets, std::span<const double> variances);

/// Whether the errors clearly bend with this input. A network with many inputs can miss such a one.
bool explains_errors(Table inputs, std::size_t column, Table predicted, Table targets);

/// Backward elimination. For each input, how much the loss grows without it; 0 for those dropped.
std::vector<double> eliminate(const nn::Ensemble& draft, const Share& trained_on,
                              const Share& held_out, std::span<const double> variances,
                              const Execution& execution);

}  // namespace etalonic::fuzzy
