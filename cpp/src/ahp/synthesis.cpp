#include "etalonic/ahp/synthesis.hpp"

#include <algorithm>
#include <cmath>

#include "ahp/algebra.hpp"
#include "ahp/judgments.hpp"

namespace etalonic::ahp {
namespace {

/// The values over their sum.
std::vector<double> shares(std::span<const double> values, const char* rule) {
  require(!values.empty(), "there is nothing to weigh");
  for (std::size_t i = 0; i < values.size(); ++i) {
    require(values[i] >= 1e-150 && values[i] <= 1e150, rule, {.item = i});
  }
  std::vector<double> result(values.begin(), values.end());
  normalise(result);
  return result;
}

std::vector<double> expert_shares(std::span<const double> experts, std::size_t count) {
  require(experts.size() == count, "there must be one weight for each expert");
  return shares(experts, "an expert's weight must be a positive number");
}

template <class Change>
Matrix<double> change_rows(MatrixView<const double> rows, Change change) {
  require(rows.columns() > 0, "there must be at least one alternative");
  Matrix<double> result(rows.rows(), rows.columns());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    std::ranges::copy(rows.row(i), result.row(i).begin());
    change(result.row(i));
  }
  return result;
}

std::vector<double> mean_row(MatrixView<const double> rows, std::span<const double> row_shares) {
  std::vector<double> mean(rows.columns());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (std::size_t j = 0; j < mean.size(); ++j) mean[j] += row_shares[i] * rows(i, j);
  }
  return mean;
}

double entropy(std::span<const double> weights) noexcept {
  double total = 0;
  for (const double weight : weights) total -= weight > 0 ? weight * std::log(weight) : 0;
  return total;
}

}  // namespace

std::vector<double> measured_weights(std::span<const double> values, bool higher_is_better) {
  std::vector<double> weights = shares(values, "a measured value must be a positive number");
  if (higher_is_better) return weights;
  for (std::size_t i = 0; i < values.size(); ++i) weights[i] = 1 / values[i];
  normalise(weights);
  return weights;
}

Matrix<double> scores(MatrixView<const double> weights, Mode mode) {
  return change_rows(weights, [mode](std::span<double> row) {
    for (const double weight : row) {
      require(weight > 0 && std::isfinite(weight), "an alternative's weight must be positive");
    }
    normalise(row);
    const double greatest = std::ranges::max(row);
    for (double& weight : row) {
      if (mode == Mode::ideal) weight /= greatest;
      if (mode == Mode::product) weight = std::log(weight);
    }
  });
}

Matrix<double> totals(MatrixView<const double> scores, Mode mode) {
  return mode == Mode::product ? change_rows(scores, exponentiate) : change_rows(scores, normalise);
}

std::vector<double> synthesize(std::span<const double> criteria,
                               MatrixView<const double> alternatives, Mode mode) {
  require(criteria.size() == alternatives.rows(),
          "the alternatives must be weighed once under each criterion");
  const std::vector<double> mean = mean_row(
      scores(alternatives, mode), shares(criteria, "a criterion's weight must be positive"));
  const Matrix<double> result = totals({mean.data(), 1, mean.size()}, mode);
  return {result.values().begin(), result.values().end()};
}

Matrix<double> aggregate(MatrixView<const double> stack, std::span<const double> experts) {
  const std::vector<double> votes = expert_shares(experts, stack_size(stack));
  const std::size_t n = stack.columns();
  Matrix<double> mean(n, n), turnout(n, n);
  for (std::size_t expert = 0; expert < votes.size(); ++expert) {
    const Matrix<double> judgments = with_matrix(stack, expert, reconcile);
    for (std::size_t cell = 0; cell < n * n; ++cell) {
      if (std::isnan(judgments.values()[cell])) continue;
      mean.values()[cell] += votes[expert] * std::log(judgments.values()[cell]);
      turnout.values()[cell] += votes[expert];
    }
  }
  for (std::size_t cell = 0; cell < n * n; ++cell) {  // 0 / 0 leaves a pair unanswered
    mean.values()[cell] = std::exp(mean.values()[cell] / turnout.values()[cell]);
  }
  return mean;
}

double consensus(MatrixView<const double> weights, std::span<const double> experts) {
  const std::vector<double> votes = expert_shares(experts, weights.rows());
  const Matrix<double> rows = scores(weights, Mode::distributive);
  if (rows.columns() == 1) return 1;
  double within = 0;
  for (std::size_t i = 0; i < votes.size(); ++i) within += votes[i] * entropy(rows.row(i));
  const double likeness = std::exp(within - entropy(mean_row(rows, votes)));

  std::vector<double> champion(rows.columns(), 1);
  champion[0] = 9;
  normalise(champion);
  const double least_likeness = std::exp(entropy(champion)) / double(champion.size());
  return std::clamp((likeness - least_likeness) / (1 - least_likeness), 0.0, 1.0);
}

}  // namespace etalonic::ahp
