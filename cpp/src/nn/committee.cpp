#include "nn/committee.hpp"

#include <array>

#include "nn/solvers.hpp"

namespace etalonic::nn {
namespace {

constexpr std::size_t kinds = 3;  // linear, compact and wide
using Shares = std::array<double, kinds>;

/// Each fold holds out another tenth of the rows.
std::vector<Fold> make_folds(Rows all, std::size_t count, Random random) {
  std::vector<std::uint32_t> rows(all.begin(), all.end());
  const std::size_t parts = std::min<std::size_t>(10, rows.size());
  std::vector<Fold> folds(count);
  for (std::size_t index = 0; index < count; ++index) {
    if (index % parts == 0) random.shuffle(std::span(rows));
    const auto first = rows.begin() + std::ptrdiff_t(index % parts * rows.size() / parts);
    const auto end =
        std::min(first + long((300)),
                 rows.begin() + std::ptrdiff_t((index % parts + 1) * rows.size() / parts));
    folds[index].held_out.assign(first, end);
    folds[index].training.assign(rows.begin(), first);
    folds[index].training.insert(folds[index].training.end(), end, rows.end());
    std::ranges::sort(folds[index].training);
  }
  return folds;
}

Team train_on_folds(const Problem& problem, const Plan& plan, const std::vector<Fold>& folds,
                    const Execution& execution) {
  Team team{std::vector(folds.size(), Network{plan.network, {}}),
            std::vector(folds.size(), History{.solver = plan.solver})};
  parallel_for(folds.size(), execution, [&](const Task& task) {
    Random random(plan.options.seed, task.index);
    auto& weights = team.networks[task.index].weights =
        initial_weights(problem, plan.network, random);
    train_network(problem, plan, folds[task.index].training, weights, random,
                  team.histories[task.index], task);
  });
  return team;
}

/// A row of weighted errors for each held-out row, from the network that did not see it.
std::vector<double> held_out_errors(const Problem& problem, const Team& team,
                                    const std::vector<Fold>& folds) {
  const auto targets = std::get<MatrixView<const double>>(problem.data.targets);
  std::vector<double> errors;
  for (std::size_t index = 0; index < folds.size() && !team.networks.empty(); ++index) {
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

/// The blend with the least squared error on every `stride`-th entry, in whole `steps`. A coarse
/// grid fits less of the noise than exact least squares, and drops what adds little.
Shares best_shares(const std::array<std::vector<double>, kinds>& errors, std::size_t first,
                   std::size_t stride, int steps) {
  Shares best{1, 0, 0};
  double least = HUGE_VAL;
  for (int wide = 0; wide <= steps; ++wide) {
    for (int compact = 0; compact <= (errors[1].empty() ? 0 : steps - wide); ++compact) {
      const Shares shares{double(steps - wide - compact), double(compact), double(wide)};
      double total = 0;
      for (std::size_t at = first; at < errors[0].size(); at += stride) {
        double error = 0;
        for (std::size_t kind = 0; kind < kinds; ++kind) {
          if (shares[kind] > 0) error += shares[kind] * errors[kind][at];
        }
        total += error * error;
      }
      if (total < least) least = total, best = shares;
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
  const Plan wide = plan_for(architecture_for(data, rows, options), data, rows, options);
  const std::size_t enough_to_judge =
      std::min<std::size_t>({10, rows, divide_up((2000), rows)});
  const std::size_t count = std::max(enough_to_judge, network_count(wide, rows));
  const std::vector<Fold> folds = make_folds(problem.sample.rows, count, Random(options.seed));

  std::array<Team, kinds> teams;
  teams[0] = train_ridge(problem, folds, execution.part(0, 0.1));
  if (const auto compact = compact_architecture(data, rows)) {
    teams[1] = train_on_folds(problem, plan_for(*compact, data, rows, options), folds,
                              execution.part(0.1, 0.4));
  }
  teams[2] = train_on_folds(problem, wide, folds, execution.part(0.4, 1));

  std::array<std::vector<double>, kinds> errors;
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    errors[kind] = held_out_errors(problem, teams[kind], folds);
  }
  teams[0] = {{teams[0].networks.back()}, {teams[0].histories.back()}};
  std::vector<Shares> shares;
  for (std::size_t output = 0; output < data.outputs(); ++output) {
    shares.push_back(options.n_networks == 1 ? best_shares(errors, 0, 1, 1)
                                             : best_shares(errors, output, data.outputs(), 10));
  }

  std::array<std::size_t, kinds> order{0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](std::size_t kind) { return -shares[0][kind]; });
  Team chosen;
  for (const std::size_t kind : order) {
    if (std::ranges::all_of(shares, [&](const Shares& some) { return some[kind] == 0; }) &&
        !(0))
      continue;
    const std::size_t kept =
        std::min(teams[kind].networks.size(), options.n_networks.value_or(count));
    for (std::size_t index = 0; index < kept; ++index) {
      Network& network = chosen.networks.emplace_back(std::move(teams[kind].networks[index]));
      for (const Shares& some : shares) network.shares.push_back(some[kind] / double(kept));
      chosen.histories.push_back(std::move(teams[kind].histories[index]));
    }
  }
  return chosen;
}

}  // namespace etalonic::nn
