#include "nn/plan.hpp"

#include <algorithm>
#include <cmath>

#include "etalonic/error.hpp"

namespace etalonic::nn {
namespace {

Architecture with_hidden(const Dataset& data, std::vector<std::size_t> sizes,
                         Activation activation) {
  sizes.insert(sizes.begin(), data.columns());
  sizes.push_back(data.outputs());
  return Architecture(sizes, activation, data.output);
}

/// A rough time for one step of Levenberg-Marquardt: the curvature, and then its factors.
double step_nanoseconds(const Architecture& network, std::size_t rows) {
  const double weights = double(network.weight_count());
  return weights * weights * (double(rows * network.outputs()) + 4 * weights) / 120;
}

bool suits_lm(const Architecture& network, std::size_t rows) {
  return predicts_quantities(network.output()) && network.activation() != Activation::relu &&
         step_nanoseconds(network, rows) < 4e6;
}

/// More epochs on a small table, and down to a few on millions of rows.
std::size_t epochs_for(const Dataset& data, std::size_t rows) {
  const double n = double(rows);
  double epochs = std::min(std::clamp(200'000 / n, 200.0, 500.0), 200 * std::pow(10'000 / n, 0.65));
  // Classes are fitted sooner than quantities, and so is a table far wider than it is tall.
  if (!predicts_quantities(data.output)) epochs /= 2;
  epochs *= std::clamp(4 * n / double(data.columns()), 0.1, 1.0);
  return std::size_t(std::max(3.0, epochs));
}

std::vector<std::size_t> cut_weights(const Architecture& network, const Options& options) {
  require(options.connections.size() <= network.layers().size(),
          "connections has more masks than the network has layers");
  std::vector<std::size_t> cut;
  for (std::size_t index = 0; index < options.connections.size(); ++index) {
    const Layer& layer = network.layers()[index];
    const auto& mask = options.connections[index];
    require(mask.rows() == layer.inputs && mask.columns() == layer.units,
            "connections must have a row for each input of the layer and a column for each unit",
            {.item = index, .item_kind = "layer"});
    for (std::size_t at = 0; at < mask.values().size(); ++at) {
      if (!mask.values()[at]) cut.push_back(layer.first_weight + at);
    }
  }
  return cut;
}

}  // namespace

void validate(const Options& options) {
  const auto share = [](double value) { return value >= 0 && value < 1; };
  const auto size = [](double value) { return value >= 0 && std::isfinite(value); };
  const double rate = options.learning_rate_init.value_or(1);
  require(options.activation != Activation::threshold,
          "the threshold unit has no slope to train on; train with the logistic activation");
  require(size(options.alpha.value_or(0)), "alpha must be finite and not negative");
  require(options.n_networks != 0 && options.n_networks <= 10'000,
          "n_networks must be from 1 to 10000");
  require(options.max_iter != 0, "max_iter must be at least 1");
  require(options.max_fun != 0, "max_fun must be at least 1");
  require(options.batch_size != 0, "batch_size must be at least 1");
  require(options.n_iter_no_change != 0, "n_iter_no_change must be at least 1");
  require(size(options.tol), "tol must be finite and not negative");
  require(size(options.power_t), "power_t must be finite and not negative");
  require(size(rate) && rate > 0, "learning_rate_init must be positive and finite");
  require(size(options.epsilon) && options.epsilon > 0, "epsilon must be positive and finite");
  require(share(options.validation_fraction), "validation_fraction must be from 0 to below 1");
  require(options.momentum >= 0 && options.momentum <= 1, "momentum must be from 0 to 1");
  require(share(options.beta_1) && share(options.beta_2),
          "beta_1 and beta_2 must be from 0 to below 1");
}

Architecture architecture_for(const Dataset& data, std::size_t rows, const Options& options) {
  using Sizes = std::vector<std::size_t>;
  const Sizes hidden = options.hidden_layer_sizes         ? *options.hidden_layer_sizes
                       : !options.connections.empty()     ? Sizes{options.connections[0].columns()}
                       : options.solver == Solver::lm     ? Sizes{12}
                       : options.solver                   ? Sizes{100}
                       : predicts_quantities(data.output) ? Sizes{48, 48, 48}
                                                          : Sizes{64, 64};
  const Architecture smooth = with_hidden(data, hidden, Activation::tanh);
  const bool lm = options.solver ? options.solver == Solver::lm : suits_lm(smooth, rows);
  // A narrow layer cannot spare the units that ReLU lets die.
  const bool narrow = !options.solver && std::ranges::any_of(hidden, [](auto n) { return n < 16; });
  return with_hidden(
      data, hidden,
      options.activation.value_or(lm || narrow ? Activation::tanh : Activation::relu));
}

std::optional<Architecture> compact_architecture(const Dataset& data, std::size_t rows) {
  for (const std::size_t units : {16, 12, 8, 5, 3}) {
    const Architecture network = with_hidden(data, {units}, Activation::logistic);
    if (suits_lm(network, rows) && step_nanoseconds(network, rows) < 1e6) return network;
  }
  return {};
}

Plan plan_for(const Architecture& network, const Dataset& data, std::size_t rows,
              const Options& options) {
  const Solver solver =
      options.solver.value_or(suits_lm(network, rows) ? Solver::lm : Solver::adam);
  const bool lm = solver == Solver::lm;
  require(!lm || network.weight_count() <= 4096,
          "solver 'lm' takes at most 4096 weights; use 'lbfgs' or 'adam', or a smaller network");
  // A solver that is asked for by name runs as in scikit-learn, and in the precision of the data.
  const bool single =
      !options.solver || std::holds_alternative<MatrixView<const float>>(data.inputs);
  Plan plan{.options = options,
            .network = network,
            .solver = solver,
            .arithmetic = single ? Precision::float32 : Precision::float64,
            .alpha = lm ? options.alpha : options.alpha.value_or(1e-4),
            .max_iter = options.max_iter.value_or(lm ? 100 : 200),
            .batch_size = options.batch_size.value_or(200),
            .schedule = options.learning_rate.value_or(Schedule::constant),
            .rate = options.learning_rate_init.value_or(1e-3),
            .shrinkage = 0,
            .cut = cut_weights(network, options)};
  if (options.solver || lm) return plan;

  std::size_t fan_in = 64;
  for (const Layer& layer : network.layers()) fan_in = std::max(fan_in, layer.inputs);
  plan.max_iter = options.max_iter.value_or(epochs_for(data, rows));
  plan.batch_size = options.batch_size.value_or(rows < 4000 ? 32 : rows < 50'000 ? 64 : 256);
  plan.schedule = options.learning_rate.value_or(Schedule::cosine);
  if (plan.schedule != Schedule::cosine) return plan;
  // Many steps, or many weights into a unit, call for shorter ones.
  const double steps = double(plan.max_iter) * std::ceil(double(rows) / double(plan.batch_size));
  const double length = std::max(1.0, steps / 4000) * double(fan_in) / 64;
  plan.rate = options.learning_rate_init.value_or(0.013 / std::sqrt(length));
  if (!options.alpha) plan.shrinkage = predicts_quantities(data.output) ? 1 : 4;
  return plan;
}

double nanoseconds_for(const Plan& plan, std::size_t rows) {
  const double pass = double(rows) * (10 + double(plan.network.weight_count()) / 30);
  return double(plan.max_iter) *
         (plan.solver == Solver::lm ? 3 * pass + step_nanoseconds(plan.network, rows) : pass);
}

std::size_t network_count(const Plan& plan, std::size_t rows) {
  // Averaging gains most on few rows. More networks come in while they are almost free.
  const double each = nanoseconds_for(plan, rows);
  const double usual = std::clamp(5e9 / each, 1.0, rows < 5000 ? 4.0 : 2.0);
  const double affordable = std::max(usual, std::min(5e7 / each, 8.0));
  return plan.options.n_networks.value_or(plan.options.solver ? 1 : std::size_t(affordable));
}

}  // namespace etalonic::nn
