#include "etalonic/nn/training.hpp"

#include <cmath>
#include <utility>

#include "etalonic/error.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {
namespace {

/// A scaling that rests on this many rows is final.
constexpr double settling_rows = 1000;

/// Glorot's uniform start. A column that never varies starts at zero, where it has no gradient.
void initialize(const Problem& problem, const Moments& moments, Random& random,
                std::span<double> weights) {
  const Architecture& network = problem.network;
  for (const Layer& layer : network.layers()) {
    const double gain = network.activation() == Activation::logistic ? 2 : 6;
    const double bound = std::sqrt(gain / double(layer.inputs + layer.units));
    for (double& weight : weights.subspan(layer.first_weight, (layer.inputs + 1) * layer.units)) {
      weight = bound * (2 * random.uniform() - 1);
    }
  }
  set_base_rates(problem, weights.data());
  const Layer &first = network.layers().front(), &last = network.layers().back();
  for (std::size_t input = 0; input < first.inputs; ++input) {
    if (moments.variances[input] == 0)
      std::fill_n(&weights[first.weight(input, 0)], first.units, 0);
  }
  for (std::size_t unit = 0; unit < last.units; ++unit) {
    if (moments.variances[first.inputs + unit] > 0) continue;
    for (std::size_t input = 0; input < last.inputs; ++input) weights[last.weight(input, unit)] = 0;
  }
}

/// Holds out evenly spaced rows of a shuffled list that is sorted by class, if there are classes.
Split split_rows(const Problem& problem, const Options& options, Random& random) {
  std::vector<std::uint32_t> rows = problem.sample.rows;
  if (!options.early_stopping) return {std::move(rows)};
  const auto held = std::size_t(std::ceil(options.validation_fraction * double(rows.size())));
  require(held > 0 && held < rows.size(),
          "early_stopping needs rows both to train and to validate on; see validation_fraction");
  random.shuffle(std::span(rows));
  if (const auto* classes = std::get_if<Classes>(&problem.data.targets)) {
    std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return classes->codes[row]; });
  }
  Split split;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool validates = (i * held + rows.size() / 2) % rows.size() < held;
    (validates ? split.validation : split.training).push_back(rows[i]);
  }
  return split;
}

void require_compatible(const Fit& start, const Dataset& data) {
  const Architecture& network = start.ensemble.architecture();
  require(network.inputs() == data.columns() && network.outputs() == data.outputs() &&
              network.output() == data.output,
          "the data must have the same inputs and targets as in the earlier fit");
  require(start.histories.size() == start.ensemble.weights().rows(),
          "a fit must have a history for each network");
}

Fit run_plan(const Fit* start, const Dataset& data, const Options& options, bool by_epoch,
             const Execution& execution) {
  const Sample sample(data);
  if (start) require_compatible(*start, data);
  const Plan plan = plan_for(data, sample.rows.size(), options, start);
  Moments moments = moments_of(data, sample);
  const bool refining = start && start->provisional.rows > 0;
  if (refining) moments = merged(start->provisional, moments);
  Scalings scalings = start && !refining ? Scalings{start->ensemble.input_scaling(),
                                                    start->ensemble.output_scaling()}
                                         : scalings_for(data, moments);
  const Problem problem{data,
                        sample,
                        plan.network,
                        ColumnReader(scalings.inputs),
                        ColumnReader(scalings.targets),
                        std::span(moments.means).subspan(data.columns()),
                        cut_weights(plan.network, options)};

  auto weights = start ? start->ensemble.weights()
                       : Matrix<double>(plan.n_networks, plan.network.weight_count());
  auto histories = start ? start->histories : std::vector<History>(plan.n_networks);
  const double work = double(sample.rows.size() * weights.values().size()) * double(plan.max_iter);
  parallel_for(plan.n_networks, sized_for(work / 10, execution), [&](const Task& task) {
    History& history = histories[task.index];
    const std::span<double> member = weights.row(task.index);
    Random random(options.seed + history.rows_seen, task.index);
    if (!start) initialize(problem, moments, random, member);
    Split split = split_rows(problem, options, random);
    if (plan.arithmetic == Precision::float32) {
      Run<float>(problem, plan, std::move(split), member, random, history, task).train(member);
    } else {
      Run<double>(problem, plan, std::move(split), member, random, history, task).train(member);
    }
  });

  const bool single = start ? start->ensemble.precision() == Precision::float32
                            : std::holds_alternative<MatrixView<const float>>(data.inputs);
  const bool provisional = by_epoch && (refining || !start) && moments.rows < settling_rows;
  return {{plan.network, std::move(weights), std::move(scalings.inputs),
           std::move(scalings.targets), single ? Precision::float32 : Precision::float64},
          plan.solver,
          std::move(histories),
          provisional ? moments : Moments{}};
}

template <class T>
double gradient_in(const Problem& problem, std::span<const double> weights,
                   std::span<double> gradient) {
  auto working = weight_vector<T>(problem.network), slopes = working;
  std::ranges::copy(weights, working.begin());
  const double loss =
      Objective<T>(problem).loss(working.data(), problem.sample.rows, slopes.data());
  std::copy_n(slopes.begin(), gradient.size(), gradient.begin());
  return loss;
}

}  // namespace

Fit train(const Dataset& data, const Options& options, const Execution& execution) {
  return run_plan(nullptr, data, options, false, execution);
}

Fit train(const Fit& start, const Dataset& data, const Options& options,
          const Execution& execution) {
  return run_plan(&start, data, options, false, execution);
}

Fit train_epoch(const Fit* start, const Dataset& data, const Options& options,
                const Execution& execution) {
  Options once = options;
  once.max_iter = 1;
  once.early_stopping = false;
  if (once.solver != Solver::sgd) once.solver = Solver::adam;
  if (once.learning_rate != Schedule::invscaling) once.learning_rate = Schedule::constant;
  return run_plan(start, data, once, true, execution);
}

double loss_gradient(const Architecture& architecture, std::span<const double> weights,
                     const Dataset& data, std::span<double> gradient) {
  Sample sample(data);
  sample.weights.assign(data.weights.begin(), data.weights.end());
  require(architecture.inputs() == data.columns() && architecture.outputs() == data.outputs() &&
              architecture.output() == data.output,
          "the data must suit the inputs and outputs of the network");
  require(weights.size() == architecture.weight_count() && gradient.size() == weights.size(),
          "the number of weights does not suit the sizes of the layers");
  const Problem problem{data, sample, architecture, ColumnReader(Scaling::none(data.columns())),
                        ColumnReader(Scaling::none(data.outputs()))};
  return std::holds_alternative<MatrixView<const float>>(data.inputs)
             ? gradient_in<float>(problem, weights, gradient)
             : gradient_in<double>(problem, weights, gradient);
}

}  // namespace etalonic::nn
