#include <cmath>
#include <utility>

#include "etalonic/error.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {

namespace {

/// Sets the output biases to those that best predict the scaled targets with no input.
template <class T>
void set_base_rates(const Problem& problem, const Architecture& network, T* weights) {
  const Layer& last = network.layers().back();
  // A class that these rows lack may come in the next call, so it is only as rare as they can show.
  const double least = 0.5 / (problem.moments.rows + 1);
  for (std::size_t unit = 0; unit < last.units; ++unit) {
    const double share =
        std::clamp(problem.moments.means[network.inputs() + unit], least, 1 - least);
    const double odds = network.output() == Output::softmax    ? share * double(last.units)
                        : network.output() == Output::logistic ? share / (1 - share)
                                                               : 1;
    weights[last.bias(unit)] = T(std::log(odds));
  }
}

/// Glorot's uniform start. A column that never varies starts at zero, where it has no gradient.
/// One row cannot tell which those are.
std::vector<double> initial_weights(const Problem& problem, const Architecture& network,
                                    Random& random) {
  std::vector<double> weights;
  for (const Layer& layer : network.layers()) {
    const double gain = network.activation() == Activation::logistic ? 2 : 6;
    const double bound = std::sqrt(gain / double(layer.inputs + layer.units));
    while (weights.size() < layer.bias(layer.units)) {
      weights.push_back(bound * (2 * random.uniform() - 1));
    }
  }
  set_base_rates(problem, network, weights.data());
  const std::vector<double>& variances = problem.moments.variances;
  const Layer &first = network.layers().front(), &last = network.layers().back();
  for (std::size_t input = 0; input < first.inputs && problem.sample.rows.size() > 1; ++input) {
    if (variances[input] == 0) std::fill_n(&weights[first.weight(input, 0)], first.units, 0);
  }
  for (std::size_t unit = 0; unit < last.units; ++unit) {
    if (variances[first.inputs + unit] > 0) continue;
    for (std::size_t input = 0; input < last.inputs; ++input) weights[last.weight(input, unit)] = 0;
  }
  return weights;
}

/// Takes evenly spaced rows out of a shuffled list that is sorted by class, if there are classes.
std::vector<std::uint32_t> hold_out(std::vector<std::uint32_t>& rows, double fraction,
                                    const Dataset& data, Random& random) {
  const auto count = std::size_t(std::ceil(fraction * double(rows.size())));
  require(count > 0 && count < rows.size(),
          "early_stopping needs rows both to train and to validate on; see validation_fraction");
  random.shuffle(std::span(rows));
  if (const auto* classes = std::get_if<Classes>(&data.targets)) {
    std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return classes->codes[row]; });
  }
  std::vector<std::uint32_t> held, kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ((i * count + rows.size() / 2) % rows.size() < count ? held : kept).push_back(rows[i]);
  }
  rows = std::move(kept);
  return held;
}

}  // namespace

template <class T>
Run<T>::Run(const Problem& problem, const Plan& given_plan, Rows given_rows, Random& given_random,
            History& given_history, const Task& task)
    : plan(given_plan),
      objective(problem, plan.network, plan.cut,
                [this, &task] { task.checkpoint(double(iterations_) / double(plan.max_iter)); }),
      rows(given_rows.begin(), given_rows.end()),
      weights(weight_vector<T>(plan.network)),
      random(given_random),
      history(given_history),
      patience_(plan.options) {
  if (plan.options.early_stopping) {
    validation_ = hold_out(rows, plan.options.validation_fraction, problem.data, random);
    set_base_rates(problem, plan.network, weights.data());
    constant_loss_ = std::max(1e-30, objective.loss(weights.data(), validation_));
  }
  total_weight = problem.sample.weight_of(rows);
}

template <class T>
bool Run<T>::proceed(double loss) {
  require(std::isfinite(loss), "training diverged; lower learning_rate_init");
  history.losses.push_back(loss / total_weight);
  if (!validation_.empty()) {
    const double score = 1 - objective.loss(weights.data(), validation_) / constant_loss_;
    history.validation_scores.push_back(score);
    if (score > best_score_) {
      best_score_ = score;
      best_weights_ = weights;
    }
    if (patience_.runs_out_with(-score)) {
      history.stop = Stop::validation;
      return false;
    }
  }
  if (++iterations_ < plan.max_iter) return true;
  history.stop = Stop::max_iter;
  return false;
}

template <class T>
void Run<T>::train(std::span<double> in_out) {
  std::ranges::copy(in_out, weights.begin());
  for (const std::size_t weight : plan.cut) weights[weight] = 0;
  history.solver = plan.solver;
  history.stop = Stop::converged;  // unless proceed() ends it
  if (plan.solver == Solver::adam || plan.solver == Solver::sgd) {
    descend(*this);
  } else {
    history.precise = true;
    history.velocities = history.squares = {};
    plan.solver == Solver::lm ? levenberg_marquardt(*this) : lbfgs(*this);
  }
  if (history.losses.empty()) {
    history.losses = {objective.loss(weights.data(), rows) / total_weight};
  }
  std::copy_n((best_weights_.empty() ? weights : best_weights_).begin(), in_out.size(),
              in_out.begin());
  require(std::ranges::all_of(in_out, [](double weight) { return std::isfinite(weight); }),
          "training diverged; lower learning_rate_init");
}

template class Run<float>;
template class Run<double>;

void train_team(Team& team, const Problem& problem, const std::vector<Assignment>& assignments,
                const Execution& execution) {
  double work = 0;
  for (const auto& [plan, rows] : assignments) work += nanoseconds_for(plan, rows.size());
  team.histories.resize(team.networks.size());
  parallel_for(assignments.size(), sized_for(work, execution), [&](const Task& task) {
    const auto& [plan, rows] = assignments[task.index];
    History& history = team.histories[task.index];
    std::vector<double>& weights = team.networks[task.index].weights;
    Random random(plan.options.seed + history.rows_seen, task.index);
    if (weights.empty()) weights = initial_weights(problem, plan.network, random);
    if (plan.arithmetic == Precision::float32) {
      Run<float>(problem, plan, rows, random, history, task).train(weights);
    } else {
      Run<double>(problem, plan, rows, random, history, task).train(weights);
    }
  });
}

}  // namespace etalonic::nn
