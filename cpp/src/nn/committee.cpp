#include "nn/committee.hpp"

#include <array>

namespace etalonic::nn {
namespace {

constexpr std::size_t kinds = 3;  // linear, wide and compact
using Shares = std::array<double, kinds>;
using Errors = std::vector<double>;

/// As many folds of a five-fold split as it takes to hold out a few hundred rows.
std::vector<Fold> make_folds(Rows all, Random random) {
  std::vector<std::uint32_t> rows(all.begin(), all.end());
  random.shuffle(std::span(rows));
  const std::size_t parts = std::min<std::size_t>(rows.size() < 150 ? 10 : 5, rows.size());
  std::vector<Fold> folds;
  for (std::size_t first = 0; first < std::min<std::size_t>(300, rows.size());) {
    const std::size_t end = (folds.size() + 1) * rows.size() / parts;
    Fold& fold = folds.emplace_back();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      (i >= first && i < end ? fold.held_out : fold.training).push_back(rows[i]);
    }
    std::ranges::sort(fold.training);
    first = end;
  }
  return folds;
}

/// A shortened training on each fold, enough to judge a kind of network by.
Team try_out(const Problem& problem, Plan plan, const std::vector<Fold>& folds,
             const Execution& execution) {
  plan.max_iter = divide_up(plan.max_iter, plan.solver == Solver::lm ? 2 : 3);
  Team team{std::vector(folds.size(), Network{plan.network, {}})};
  train_team(team, problem, on_folds(plan, folds), execution);
  return team;
}

/// A row of weighted errors for each held-out row, from the network that did not see it.
Errors held_out_errors(const Problem& problem, const Team& team, const std::vector<Fold>& folds) {
  const auto targets = std::get<MatrixView<const double>>(problem.data.targets);
  Errors errors;
  for (std::size_t index = 0; index < folds.size(); ++index) {
    const Ensemble alone({team.networks[index]}, problem.scalings.inputs, problem.scalings.targets);
    Matrix<double> row(1, problem.data.columns());
    for (const std::uint32_t& at : folds[index].held_out) {
      std::visit([&](auto table) { std::ranges::copy(table.row(at), row.data()); },
                 problem.data.inputs);
      const Matrix<double> predicted = alone.predict(row);
      for (std::size_t output = 0; output < targets.columns(); ++output) {
        errors.push_back((predicted(0, output) - targets(at, output)) *
                         std::sqrt(problem.sample.weight_of({&at, 1})));
      }
    }
  }
  return errors;
}

/// The errors' mean square, as a share of the targets' variance.
double unexplained(const Problem& problem, const Errors& errors) {
  const std::vector<double>& scales = problem.scalings.targets.scales;
  double total = 0;
  for (std::size_t at = 0; at < errors.size(); ++at)
    total += std::pow(errors[at] / scales[at % scales.size()], 2);
  return total / double(errors.size());
}

/// The blend with the least squared error on every `stride`-th entry, in whole `steps`. A coarse
/// grid fits less of the noise than exact least squares, and drops what adds little.
Shares best_shares(const std::vector<Errors>& errors, std::size_t first, std::size_t stride,
                   int steps) {
  Shares best{1, 0, 0};
  double least = HUGE_VAL;
  for (int wide = 0; wide <= steps; ++wide) {
    for (int compact = 0; compact <= (errors.size() < kinds ? 0 : steps - wide); ++compact) {
      const Shares shares{double(steps - wide - compact) / steps, double(wide) / steps,
                          double(compact) / steps};
      double total = 0;
      for (std::size_t at = first; at < errors[0].size(); at += stride) {
        double error = 0;
        for (std::size_t kind = 0; kind < kinds; ++kind) {
          if (shares[kind] > 0) error += shares[kind] * errors[kind][at];
        }
        total += error * error;
      }
      // Anything but the straight line must win by more than chance would give it.
      if (wide + compact > 0) total *= 1 + 10 * double(stride) / double(errors[0].size());
      if (total >= least) continue;
      least = total;
      best = shares;
    }
  }
  return best;
}

}  // namespace

bool suits_committee(const Problem& problem, const Options& options) {
  const Dataset& data = problem.data;
  const std::size_t rows = problem.sample.rows.size();
  // With many rows for each column, the wide networks alone do as well.
  const bool small = rows < 50'000 && rows * data.columns() < 2'000'000;
  return !options.hidden_layer_sizes && !options.activation && !options.solver && !options.alpha &&
         options.connections.empty() && rows >= 3 && (small || rows < 20 * data.columns()) &&
         (data.output == Output::identity || data.output == Output::exponential);
}

Team train_committee(const Problem& problem, const Options& options, const Execution& execution) {
  const Dataset& data = problem.data;
  const std::size_t rows = problem.sample.rows.size();
  const std::vector<Fold> folds = make_folds(problem.sample.rows, Random(options.seed));
  Options ridge_options;
  std::array<Team, kinds> trials;
  std::vector<Plan> plans{
      tune_ridge(problem, folds, ridge_options, trials[0], execution.part(0, 0.05)),
      plan_for(architecture_for(data, rows, options), data, rows, options)};
  if (const auto compact = compact_architecture(data, rows)) {
    plans.push_back(plan_for(*compact, data, rows, options));
  }
  std::vector<Errors> errors;
  for (std::size_t kind = 0; kind < plans.size(); ++kind) {
    const double done = 0.15 * double(kind);
    if (kind > 0)
      trials[kind] = try_out(problem, plans[kind], folds, execution.part(done - 0.1, done + 0.05));
    errors.push_back(held_out_errors(problem, trials[kind], folds));
  }
  std::vector<Shares> shares;
  for (std::size_t output = 0; output < data.outputs(); ++output) {
    shares.push_back(options.n_networks == 1 ? best_shares(errors, 0, 1, 1)
                                             : best_shares(errors, output, data.outputs(), 5));
  }

  // Where little noise is left, the wide networks are held back by their training, not by the data.
  if (!options.max_iter && rows < 5000 && unexplained(problem, errors[1]) < 0.01)
    plans[1].max_iter *= 3;

  std::array<std::size_t, kinds> order{0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](std::size_t kind) { return -shares[0][kind]; });
  Team team;
  std::vector<Assignment> assignments;
  for (const std::size_t kind : order) {
    double largest = 0;
    for (const Shares& some : shares) largest = std::max(largest, some[kind]);
    if (largest == 0) continue;
    // A minor part of the blend needs less averaging.
    const double wanted = std::ceil(double(network_count(plans[kind], rows)) * largest);
    const std::size_t count = kind == 0 ? 1 : options.n_networks.value_or(std::size_t(wanted));
    Network network{plans[kind].network,
                    kind == 0 ? trials[0].networks[0].weights : std::vector<double>{}};
    for (const Shares& some : shares) network.shares.push_back(some[kind] / double(count));
    team.networks.insert(team.networks.end(), count, network);
    while (assignments.size() < team.networks.size())
      assignments.push_back({plans[kind], problem.sample.rows});
  }
  train_team(team, problem, assignments, execution.part(0.35, 1));
  return team;
}

}  // namespace etalonic::nn
