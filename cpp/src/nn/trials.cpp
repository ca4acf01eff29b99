#include "nn/trials.hpp"

namespace etalonic::nn {
namespace {

double target_of(const Dataset& data, std::size_t row, std::size_t output) {
  const auto* classes = std::get_if<Classes>(&data.targets);
  return classes ? std::size_t(classes->codes[row]) == output
                 : std::get<0>(data.targets)(row, output);
}

/// Where adjacent rows have the same quantities more often than chance has it, they are likely one
/// specimen measured again. They stay together, or a network that learns them by heart would seem
/// to predict them.
std::vector<std::uint32_t> shuffled_specimens(const Dataset& data, Rows rows, Random random) {
  const auto same = [&](std::size_t a, std::size_t b) {
    const auto& targets = std::get<0>(data.targets);
    return std::ranges::equal(targets.row(rows[a]), targets.row(rows[b % rows.size()]));
  };
  double excess = 0;
  for (std::size_t i = 0; i < rows.size() && predicts_quantities(data.output); ++i) {
    excess += same(i, i + 1) - same(i, i + rows.size() / 2);
  }
  const std::size_t most = excess > 0.1 * double(rows.size()) ? rows.size() / 20 : 1;
  std::vector<Rows> specimens;
  for (std::size_t first = 0, end = 1; first < rows.size(); first = end++) {
    while (end < std::min(first + most, rows.size()) && same(first, end)) ++end;
    specimens.push_back(rows.subspan(first, end - first));
  }
  random.shuffle(std::span(specimens));
  std::vector<std::uint32_t> order;
  for (const Rows specimen : specimens) order.insert(order.end(), specimen.begin(), specimen.end());
  return order;
}

}  // namespace

Folds make_folds(const Problem& problem, Random random) {
  const Rows rows = problem.sample.rows;
  const std::vector<std::uint32_t> order = shuffled_specimens(problem.data, rows, random);
  const std::size_t parts = std::min<std::size_t>(rows.size() < 100 ? 10 : 5, rows.size());
  Folds folds;
  for (std::size_t first = 0; first < std::min<std::size_t>(300, rows.size());) {
    const std::size_t end = (folds.size() + 1) * rows.size() / parts;
    Fold& fold = folds.emplace_back();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      (i >= first && i < end ? fold.held_out : fold.training).push_back(order[i]);
    }
    std::ranges::sort(fold.training);
    first = end;
  }
  return folds;
}

void train_on_folds(Team& team, const Problem& problem, const Plan& plan, const Folds& folds,
                    const Execution& execution) {
  team.networks.resize(folds.size(), {plan.network, {}});
  std::vector<Assignment> assignments;
  for (const Fold& fold : folds) assignments.push_back({plan, fold.training});
  train_team(team, problem, assignments, execution);
}

Matrix<double> held_out_errors(const Problem& problem, const Team& team, const Folds& folds) {
  const Dataset& data = problem.data;
  std::size_t count = 0;
  for (const Fold& fold : folds) count += fold.held_out.size();
  Matrix<double> errors(count, data.outputs());
  std::vector<double> row(data.columns());
  double* error = errors.data();
  for (std::size_t index = 0; index < folds.size(); ++index) {
    const Ensemble alone({team.networks[index]}, problem.scalings.inputs, problem.scalings.targets);
    std::vector<std::byte> scratch(alone.scratch_bytes());
    for (const std::uint32_t& at : folds[index].held_out) {
      std::visit([&](auto table) { std::ranges::copy(table.row(at), row.begin()); }, data.inputs);
      alone.predict_row(row.data(), error, scratch.data());
      for (std::size_t output = 0; output < errors.columns(); ++output, ++error) {
        *error = (*error - target_of(data, at, output)) / problem.scalings.targets.scales[output] *
                 std::sqrt(problem.sample.weight_of({&at, 1}));
      }
    }
  }
  return errors;
}

// L-BFGS needs no matrix of rows by rows or columns by columns, so it suits tables of any shape.
Plan tune_penalty(const Problem& problem, const Architecture& network, const Folds& folds,
                  Options& options, Team& best, const Execution& execution) {
  const double rows = problem.moments.rows;
  const bool linear = network.layers().size() == 1;
  const std::size_t most_steps = options.max_iter.value_or(300);
  const auto plan_with = [&](double alpha, std::size_t steps) {
    options.solver = Solver::lbfgs;
    options.alpha = alpha;
    options.max_iter = std::min(steps, most_steps);
    options.tol = std::min(1e-4, 1e-3 * alpha / rows);
    Plan plan = plan_for(network, problem.data, problem.sample.rows.size(), options);
    if (!linear) plan.arithmetic = Precision::float32;
    return plan;
  };

  // The penalty falls from one that leaves almost nothing until the held-out loss stops falling.
  const double strongest = linear ? 300 * double(network.inputs()) : rows;
  const double weakest = linear ? 1e-5 : 1e-2;
  Objective<double> objective(problem, network);
  double best_alpha = strongest, best_loss = HUGE_VAL, last_loss = HUGE_VAL;
  std::size_t rises = 0;
  Team team;
  for (double alpha = strongest; alpha > weakest && rises < 2; alpha /= linear ? 4 : 2.5) {
    if (!linear) team = {};  // hidden units that a penalty has emptied would never grow back
    train_on_folds(team, problem, plan_with(alpha, 60), folds, execution.part(0, 0));
    double loss = 0;
    for (std::size_t index = 0; index < folds.size(); ++index) {
      loss += objective.loss(team.networks[index].weights.data(), folds[index].held_out);
    }
    const bool weak = linear && alpha < rows / 100;  // while it is strong, the loss barely moves
    rises = loss > last_loss * (weak ? 0.999 : 1.01) ? rises + 1 : 0;
    last_loss = loss;
    if (!(loss < best_loss) && !best.networks.empty()) continue;
    best = team;
    best_loss = loss;
    best_alpha = alpha;
  }
  return plan_with(best_alpha, linear ? 300 : 60);
}

}  // namespace etalonic::nn
