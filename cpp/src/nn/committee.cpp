#include "nn/committee.hpp"

#include <functional>

#include "nn/trials.hpp"

namespace etalonic::nn {
namespace {

struct Candidate {
  Plan plan;
  Matrix<double> errors{};
  std::vector<double> shares{};  ///< One for each output.
  std::vector<double> start{};   ///< Weights to go on from, if any.

  double largest_share() const { return std::ranges::max(shares); }
};

/// The first two candidates: one whose penalty is tuned on the folds, and the usual plan.
constexpr std::size_t tuned = 0, usual = 1;

/// Whether the user has said what the networks look like. Then only their training is chosen.
bool shape_is_given(const Options& options) {
  return options.hidden_layer_sizes || options.activation || !options.connections.empty();
}

/// The plans to try beside the tuned one.
std::vector<Plan> network_plans(const Dataset& data, std::size_t rows, const Options& options) {
  const Plan free = plan_for(architecture_for(data, rows, options), data, rows, options);
  if (shape_is_given(options)) return {free};
  // For noisy tables: the same network, held down and stopped sooner.
  Plan calm = free;
  calm.alpha = 0.01 * double(calm.batch_size);
  calm.shrinkage = 0;
  calm.max_iter = divide_up(calm.max_iter, 5);
  std::vector plans{free, calm};
  if (const auto compact = compact_architecture(data, rows)) {
    plans.push_back(plan_for(*compact, data, rows, options));
  }
  return plans;
}

/// The summed squares of a blend's errors in outputs [first, end).
double squared_error(const std::vector<Candidate>& candidates, const std::vector<double>& shares,
                     std::size_t first, std::size_t end) {
  double total = 0;
  for (std::size_t row = 0; row < candidates[0].errors.rows(); ++row) {
    for (std::size_t output = first; output < end; ++output) {
      double error = 0;
      for (std::size_t kind = 0; kind < shares.size(); ++kind) {
        if (shares[kind] > 0) error += shares[kind] * candidates[kind].errors(row, output);
      }
      total += error * error;
    }
  }
  return total;
}

/// Sets the shares of outputs [first, end) by handing out `votes`, each to the candidate that helps
/// most. So coarse a blend fits less of the noise than least squares would, and drops what adds
/// little.
void blend(std::vector<Candidate>& candidates, std::size_t first, std::size_t end, int votes,
           std::size_t incumbent) {
  std::vector<double> shares(candidates.size()), safe = shares;
  double least = HUGE_VAL;
  for (int vote = 0; vote < votes; ++vote) {
    std::size_t best = tuned;
    least = HUGE_VAL;
    for (std::size_t kind = 0; kind < candidates.size(); ++kind) {
      std::vector<double> tried = shares;
      tried[kind] += 1.0 / votes;
      if (const double error = squared_error(candidates, tried, first, end); error < least) {
        least = error;
        best = kind;
      }
    }
    shares[best] += 1.0 / votes;
  }
  // The blend must beat the safe choice by more than chance would give it.
  const double margin = 1 + 10 / double(candidates[0].errors.rows());
  safe[incumbent] = 1;
  if (!(least * margin < squared_error(candidates, safe, first, end))) shares = safe;
  for (std::size_t kind = 0; kind < candidates.size(); ++kind) {
    candidates[kind].shares.resize(end, shares[kind]);
  }
}

std::vector<Candidate> try_out(const Problem& problem, const Options& options,
                               Options& tuned_options, const Execution& execution) {
  const Folds folds = make_folds(problem, Random(options.seed));
  const Dataset& data = problem.data;
  const std::size_t rows = problem.sample.rows.size();
  const Architecture shape =
      shape_is_given(options)
          ? architecture_for(data, rows, options)
          : Architecture({data.columns(), data.outputs()}, Activation::identity, data.output);
  Team best;
  const Plan held =
      tune_penalty(problem, shape, folds, tuned_options, best, execution.part(0, 0.1));
  std::vector<Candidate> candidates{{held, held_out_errors(problem, best, folds)}};
  if (shape.layers().size() == 1) candidates[tuned].start = best.networks[0].weights;
  double done = 0.1;
  for (const Plan& plan : network_plans(data, rows, options)) {
    Plan shortened = plan;
    // The calm plan is short already, and Levenberg-Marquardt is slow to start on few rows.
    const bool slow = plan.solver == Solver::lm && nanoseconds_for(plan, rows) > 3e7;
    if (slow || candidates.size() == usual) shortened.max_iter = divide_up(plan.max_iter, 3);
    Team team;
    train_on_folds(team, problem, shortened, folds, execution.part(done, done + 0.3));
    candidates.push_back({plan, held_out_errors(problem, team, folds)});
    done += 0.3;
  }
  return candidates;
}

}  // namespace

bool suits_committee(const Problem& problem, const Options& options) {
  const std::size_t rows = problem.sample.rows.size();
  // Whoever sets both the shape and Adam's steps has a training in mind, and it is not L-BFGS.
  const bool paced = options.batch_size || options.learning_rate || options.learning_rate_init;
  if (!options.trials || (paced && shape_is_given(options))) return false;
  // With ten rows for each weight, the networks can hardly overfit.
  return !options.solver && !options.alpha && !options.early_stopping && rows >= 3 &&
         rows < 10 * architecture_for(problem.data, rows, options).weight_count();
}

Team train_committee(const Problem& problem, const Options& options, const Execution& execution) {
  const Rows rows = problem.sample.rows;
  const std::size_t outputs = problem.data.outputs();
  Options tuned_options = options;
  std::vector<Candidate> candidates =
      try_out(problem, options, tuned_options, execution.part(0, 0.35));

  // Probabilities of classes sum to 1 only if all outputs are blended alike.
  const bool quantities = predicts_quantities(problem.data.output);
  const bool alone = options.n_networks == 1 || shape_is_given(options);
  const std::size_t step = alone || problem.data.output == Output::softmax ? outputs : 1;
  for (std::size_t first = 0; first < outputs; first += step) {
    blend(candidates, first, first + step, alone ? 1 : 5, quantities ? tuned : usual);
  }
  // Where little noise is left, Adam is held back by its epochs, not by the data.
  const double unexplained = squared_error(candidates, {0, 1}, 0, outputs) /
                             double(candidates[usual].errors.values().size());
  const bool by_adam = candidates[usual].plan.solver == Solver::adam;
  if (by_adam && !options.max_iter && rows.size() < 5000 && quantities && unexplained < 0.01) {
    candidates[usual].plan.max_iter *= 3;
  }

  std::vector<const Candidate*> chosen;
  for (const Candidate& candidate : candidates) {
    if (candidate.largest_share() > 0) chosen.push_back(&candidate);
  }
  std::ranges::stable_sort(chosen, std::greater{}, &Candidate::largest_share);
  Team team;
  std::vector<Assignment> assignments;
  for (const Candidate* candidate : chosen) {
    const Plan& plan = candidate->plan;
    // A minor part of the blend needs less averaging.
    const Plan& counted = candidate == &candidates[tuned] ? candidates[usual].plan : plan;
    const double wanted = double(network_count(counted, rows.size())) * candidate->largest_share();
    const bool linear = plan.network.layers().size() == 1;
    const std::size_t count = linear ? 1 : options.n_networks.value_or(std::size_t(wanted + 0.9));
    Network network{plan.network, candidate->start, candidate->shares};
    for (double& share : network.shares) share /= double(count);
    for (std::size_t index = 0; index < count; ++index) {
      team.networks.push_back(network);
      assignments.push_back({plan, rows});
    }
  }
  train_team(team, problem, assignments, execution.part(0.35, 1));
  return team;
}

}  // namespace etalonic::nn
