#include "fuzzy/conclusion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nn/plan.hpp"

namespace etalonic::fuzzy {

Share::Share(Table all_inputs, Table all_targets, const Matrix<double>& memberships,
             std::size_t rule) {
  double largest = 0;
  for (std::size_t row = 0; row < memberships.rows(); ++row) {
    largest = std::max(largest, memberships(row, rule));
  }
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < memberships.rows(); ++row) {
    if (memberships(row, rule) < 0.01 * largest) continue;  // these would only take time
    rows.push_back(row);
    weights.push_back(largest > 0 ? memberships(row, rule) : 1);
  }
  inputs = gather(all_inputs, rows, all_columns(all_inputs));
  targets = gather(all_targets, rows, all_columns(all_targets));
}

nn::Ensemble train_conclusion(const Share& share, const Columns& columns, const Recipe& recipe,
                              const Execution& execution) {
  using Sizes = std::vector<std::size_t>;
  std::vector<std::size_t> rows(share.weights.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Matrix<double> narrow = gather(share.inputs, rows, columns);
  const nn::Dataset data{narrow.view(), share.targets.view(), nn::Output::identity, share.weights};

  const std::size_t usual = 10 + 2 * (share.targets.columns() - 1);
  const std::size_t units = std::clamp<std::size_t>(30 * usual / (columns.size() + 2), 4, usual);
  nn::Options options{.hidden_layer_sizes = columns.empty()
                                                ? Sizes{}
                                                : recipe.hidden_layer_sizes.value_or(Sizes{units}),
                      .activation = nn::Activation::tanh,
                      // Averaging a few networks pays where rows are few, and is cheap there.
                      .n_networks = recipe.draft || rows.size() > 600 ? 1 : 3,
                      .seed = recipe.seed,
                      .trials = false};
  const nn::Architecture shape = nn::architecture_for(data, rows.size(), options);
  if (nn::plan_for(shape, data, rows.size(), options).solver == nn::Solver::lm) {
    options.max_iter = recipe.draft ? 25 : 70;
  }
  return widened(nn::train(data, options, execution).ensemble, columns, share.inputs.columns());
}

std::vector<double> row_losses(Table predicted, Table targets, std::span<const double> variances) {
  std::vector<double> losses(targets.rows());
  for (std::size_t output = 0; output < targets.columns(); ++output) {
    const double factor = variances[output] > 0 ? 1 / variances[output] : 0;
    for (std::size_t row = 0; row < losses.size(); ++row) {
      const double error = predicted(row, output) - targets(row, output);
      losses[row] += error * error * factor;
    }
  }
  return losses;
}

bool explains_errors(Table inputs, std::size_t column, Table predicted, Table targets) {
  const double rows = double(inputs.rows());
  std::vector<double> bend(inputs.rows());
  const auto centre = [&] {
    const double mean = std::reduce(bend.begin(), bend.end()) / rows;
    for (double& value : bend) value -= mean;
  };
  for (std::size_t row = 0; row < bend.size(); ++row) bend[row] = inputs(row, column);
  centre();
  for (double& value : bend) value = std::abs(value);
  centre();
  for (std::size_t output = 0; output < targets.columns(); ++output) {
    double sum = 0, squares = 0;
    for (std::size_t row = 0; row < bend.size(); ++row) {
      const double product = bend[row] * (predicted(row, output) - targets(row, output));
      sum += product;
      squares += product * product;
    }
    if (std::abs(sum) > 4 * std::sqrt(squares)) return true;  // four standard errors
  }
  return false;
}

}  // namespace etalonic::fuzzy
