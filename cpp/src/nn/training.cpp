#include "etalonic/nn/training.hpp"

#include <utility>

#include "etalonic/error.hpp"
#include "nn/committee.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {
namespace {

/// A scaling that rests on this many rows is final.
constexpr double settling_rows = 1000;

Precision precision_of(const Dataset& data) {
  return std::holds_alternative<MatrixView<const float>>(data.inputs) ? Precision::float32
                                                                      : Precision::float64;
}

bool suits(const Architecture& network, const Dataset& data) {
  return network.inputs() == data.columns() && network.outputs() == data.outputs() &&
         network.output() == data.output;
}

Problem problem_for(const Fit* start, const Dataset& data, const Options& options) {
  validate(options);
  Sample sample(data);
  Moments moments = moments_of(data, sample);
  if (!start) return {data, std::move(sample), moments, scalings_for(data, moments)};
  const Ensemble& ensemble = start->ensemble;
  require(suits(ensemble.networks()[0].architecture, data),
          "the data must have the same inputs and targets as in the earlier fit");
  require(start->histories.size() == ensemble.networks().size(),
          "a fit must have a history for each network");
  if (start->provisional.rows == 0) {
    return {
        data, std::move(sample), moments, {ensemble.input_scaling(), ensemble.output_scaling()}};
  }
  moments = merged(start->provisional, moments);
  return {data, std::move(sample), moments, scalings_for(data, moments)};
}

/// Networks without weights, as the options describe them.
Team new_team(const Problem& problem, const Options& options) {
  const std::size_t rows = problem.sample.rows.size();
  const Architecture network = architecture_for(problem.data, rows, options);
  const std::size_t count = network_count(plan_for(network, problem.data, rows, options), rows);
  return {std::vector(count, Network{network, {}}), std::vector<History>(count)};
}

/// Trains each network on every row, by the plan that `choose` makes for it.
template <class Choose>
Team train_all(Team team, const Problem& problem, const Execution& execution, Choose choose) {
  std::vector<Assignment> assignments;
  for (std::size_t index = 0; index < team.networks.size(); ++index) {
    assignments.push_back(
        {choose(team.networks[index].architecture, team.histories[index]), problem.sample.rows});
  }
  train_team(team, problem, assignments, execution);
  return team;
}

Team train_fully(Team team, const Problem& problem, const Options& options,
                 const Execution& execution) {
  return train_all(std::move(team), problem, execution, [&](const auto& network, const History&) {
    return plan_for(network, problem.data, problem.sample.rows.size(), options);
  });
}

Fit fit_of(Team team, const Problem& problem, Precision precision) {
  return {{std::move(team.networks), problem.scalings.inputs, problem.scalings.targets, precision},
          std::move(team.histories)};
}

template <class T>
double gradient_in(const Problem& problem, const Architecture& network,
                   std::span<const double> weights, std::span<double> gradient) {
  auto working = weight_vector<T>(network), slopes = working;
  std::ranges::copy(weights, working.begin());
  const double loss =
      Objective<T>(problem, network).loss(working.data(), problem.sample.rows, slopes.data());
  std::copy_n(slopes.begin(), gradient.size(), gradient.begin());
  return loss;
}

}  // namespace

Fit train(const Dataset& data, const Options& options, const Execution& execution) {
  const Problem problem = problem_for(nullptr, data, options);
  return fit_of(suits_committee(problem, options)
                    ? train_committee(problem, options, execution)
                    : train_fully(new_team(problem, options), problem, options, execution),
                problem, precision_of(data));
}

Fit train(const Fit& start, const Dataset& data, const Options& options,
          const Execution& execution) {
  const Problem problem = problem_for(&start, data, options);
  const Team team{start.ensemble.networks(), start.histories};
  return fit_of(train_fully(team, problem, options, execution), problem,
                start.ensemble.precision());
}

Fit train_epoch(const Fit* start, const Dataset& data, const Options& options,
                const Execution& execution) {
  const Problem problem = problem_for(start, data, options);
  Options once = options;
  once.max_iter = 1;
  once.early_stopping = false;
  if (!once.solver) once.batch_size = once.batch_size.value_or(32);
  if (once.solver != Solver::sgd) once.solver = Solver::adam;
  if (once.learning_rate != Schedule::invscaling) once.learning_rate = Schedule::constant;
  const auto choose = [&](const Architecture& network, const History& history) {
    Plan plan = plan_for(network, data, problem.sample.rows.size(), once);
    // The usual rate would shake a network out of the sharp minimum that it is in.
    if (history.precise && !once.learning_rate_init) plan.rate /= 10;
    return plan;
  };
  Team team =
      start ? Team{start->ensemble.networks(), start->histories} : new_team(problem, options);

  Fit fit = fit_of(train_all(std::move(team), problem, execution, choose), problem,
                   start ? start->ensemble.precision() : precision_of(data));
  if ((!start || start->provisional.rows > 0) && problem.moments.rows < settling_rows) {
    fit.provisional = problem.moments;
  }
  return fit;
}

double loss_gradient(const Architecture& architecture, std::span<const double> weights,
                     const Dataset& data, std::span<double> gradient) {
  Sample sample(data);
  sample.weights.assign(data.weights.begin(), data.weights.end());
  require(suits(architecture, data), "the data must suit the inputs and outputs of the network");
  require(weights.size() == architecture.weight_count() && gradient.size() == weights.size(),
          "the number of weights does not suit the sizes of the layers");
  const Problem problem(data, sample, moments_of(data, sample),
                        {Scaling::none(data.columns()), Scaling::none(data.outputs())});
  return precision_of(data) == Precision::float32
             ? gradient_in<float>(problem, architecture, weights, gradient)
             : gradient_in<double>(problem, architecture, weights, gradient);
}

}  // namespace etalonic::nn
