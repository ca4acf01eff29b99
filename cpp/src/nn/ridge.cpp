// L-BFGS needs no matrix of rows by rows or columns by columns, so this suits tables of any shape.
#include "nn/committee.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {

Team train_ridge(const Problem& problem, const std::vector<Fold>& folds,
                 const Execution& execution) {
  const Dataset& data = problem.data;
  const Rows all_rows = problem.sample.rows;
  const Architecture linear({data.columns(), data.outputs()}, Activation::identity, data.output);
  Options options{.solver = Solver::lbfgs, .max_iter = 60};
  Plan plan = plan_for(linear, data, all_rows.size(), options);
  const Execution sized = sized_for(nanoseconds_for(plan, all_rows.size()), execution);
  const auto fit = [&](Rows rows, Network& network, History& history, const Task& task) {
    Random unused(0);
    history = {.solver = Solver::lbfgs};
    train_network(problem, plan, rows, network.weights, unused, history, task);
  };
  const auto use_penalty = [&](double alpha) {
    plan.alpha = alpha;
    options.tol = std::min(1e-4, 1e-3 * alpha / problem.moments.rows);
  };

  // Each penalty starts from the weights of the last, until the held-out loss stops falling.
  Team team{std::vector(folds.size(), Network{linear, std::vector<double>(linear.weight_count())}),
            std::vector<History>(folds.size())};
  Team best = team;
  double best_loss = HUGE_VAL, best_alpha = 0, last_loss = HUGE_VAL;
  std::vector<double> losses(folds.size());
  const double strongest = 10 * std::max(problem.moments.rows, 10 * double(data.columns()));
  std::size_t rises = 0;
  for (double alpha = strongest; alpha > 1e-5 && rises < 2; alpha /= 4) {
    use_penalty(alpha);
    parallel_for(folds.size(), sized.part(0, 0), [&](const Task& task) {
      Network& network = team.networks[task.index];
      fit(folds[task.index].training, network, team.histories[task.index], task);
      losses[task.index] = Objective<double>(problem, linear)
                               .loss(network.weights.data(), folds[task.index].held_out);
    });
    const double loss = std::accumulate(losses.begin(), losses.end(), 0.0);
    const bool weak = alpha < problem.moments.rows / 100;  // while strong, the loss barely moves
    rises = loss > last_loss * (weak ? 0.999 : 1.01) ? rises + 1 : 0;
    last_loss = loss;
    if (!(loss < best_loss)) continue;
    best = team;
    best_loss = loss;
    best_alpha = alpha;
  }
  use_penalty(best_alpha);
  plan.max_iter = 300;
  best.networks.push_back(best.networks.front());
  best.histories.emplace_back();
  parallel_for(1, execution, [&](const Task& task) {
    fit(all_rows, best.networks.back(), best.histories.back(), task);
  });
  return best;
}

}  // namespace etalonic::nn
