// L-BFGS needs no matrix of rows by rows or columns by columns, so this suits tables of any shape.
#include "nn/committee.hpp"

namespace etalonic::nn {

Plan tune_ridge(const Problem& problem, const std::vector<Fold>& folds, Options& options,
                Team& best, const Execution& execution) {
  const Dataset& data = problem.data;
  const double rows = problem.moments.rows;
  const Architecture linear({data.columns(), data.outputs()}, Activation::identity, data.output);
  const auto plan_with = [&](double alpha, std::size_t steps) {
    options = {.solver = Solver::lbfgs, .alpha = alpha, .max_iter = steps};
    options.tol = std::min(options.tol, 1e-3 * alpha / rows);
    return plan_for(linear, data, problem.sample.rows.size(), options);
  };

  // Each penalty starts from the weights of the last, until the held-out loss stops falling.
  Team team{std::vector(folds.size(), Network{linear, std::vector<double>(linear.weight_count())})};
  Objective<double> objective(problem, linear);
  const double strongest = 10 * std::max(rows, 10 * double(data.columns()));
  double best_alpha = strongest, best_loss = HUGE_VAL, last_loss = HUGE_VAL;
  std::size_t rises = 0;
  best = team;
  for (double alpha = strongest; alpha > 1e-5 && rises < 2; alpha /= 4) {
    train_team(team, problem, on_folds(plan_with(alpha, 60), folds), execution.part(0, 0));
    double loss = 0;
    for (std::size_t index = 0; index < folds.size(); ++index) {
      loss += objective.loss(team.networks[index].weights.data(), folds[index].held_out);
    }
    const bool weak = alpha < rows / 100;  // while it is strong, the loss barely moves
    rises = loss > last_loss * (weak ? 0.999 : 1.01) ? rises + 1 : 0;
    last_loss = loss;
    if (!(loss < best_loss)) continue;
    best = team;
    best_loss = loss;
    best_alpha = alpha;
  }
  return plan_with(best_alpha, 300);
}

}  // namespace etalonic::nn
