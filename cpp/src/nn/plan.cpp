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

/// The multiplications of one step of Levenberg-Marquardt, doubled.
double step_cost(const Architecture& network, std::size_t rows) {
  const double weights = double(network.weight_count());
  return weights * weights * (double(rows * network.outputs()) + weights);
}

bool suits_lm(const Architecture& network, std::size_t rows) {
  const bool quantities =
      network.output() == Output::identity || network.output() == Output::exponential;
  return quantities && network.activation() != Activation::relu && step_cost(network, rows) < 3e8;
}

/// 200 epochs on a middling table, more on a small one, and down to a few on millions of rows.
std::size_t epochs_for(std::size_t rows, const Dataset& data) {
  const double n = double(rows);
  const double epochs =
      std::min(std::max(200.0, (120'000) / n), 200 * std::pow(10'000 / n, 0.65));
  (void)data;
  return std::size_t(std::clamp(epochs, 3.0, 400.0));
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
  const bool classifying = data.output == Output::softmax || data.output == Output::logistic;
  const std::size_t w = (classifying ? 64 : 48);
  const Sizes hidden = options.hidden_layer_sizes     ? *options.hidden_layer_sizes
                       : !options.connections.empty() ? Sizes{options.connections[0].columns()}
                       : options.solver == Solver::lm ? Sizes{12}
                       : options.solver               ? Sizes{100}
                                                      : Sizes((classifying ? 2 : 3), w);
  const Architecture smooth = with_hidden(data, hidden, Activation::tanh);
  const bool lm = options.solver ? options.solver == Solver::lm : suits_lm(smooth, rows);
  // A narrow layer cannot spare the units that ReLU lets die.
  const bool narrow = !options.solver && std::ranges::any_of(hidden, [](auto n) { return n < 16; });
  return with_hidden(
      data, hidden,
      options.activation.value_or(lm || narrow ? Activation::tanh : Activation::relu));
}

std::optional<Architecture> compact_architecture(const Dataset& data, std::size_t rows) {
  for (const std::size_t units : {int((12)), 8, 5, 3}) {
    const Architecture network = with_hidden(data, {units}, Activation((1)));
    if (suits_lm(network, rows)) return network;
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
            .max_iter = options.max_iter.value_or(lm ? (100) : 200),
            .batch_size = options.batch_size.value_or(200),
            .schedule = options.learning_rate.value_or(Schedule::constant),
            .rate = options.learning_rate_init.value_or(1e-3),
            .shrinkage = 0,
            .cut = cut_weights(network, options)};
  if (options.solver || lm) return plan;

  std::size_t fan_in = 64;
  for (const Layer& layer : network.layers()) fan_in = std::max(fan_in, layer.inputs);
  plan.max_iter = options.max_iter.value_or(epochs_for(rows, data));
  plan.batch_size = options.batch_size.value_or(rows < (4000) ? 32
                                                : rows < 50'000        ? (64)
                                                                       : 256);
  plan.schedule = options.learning_rate.value_or(Schedule::cosine);
  plan.rate = options.learning_rate_init.value_or((0.01) * std::sqrt(64 / double(fan_in)));
  if (!options.alpha && plan.schedule == Schedule::cosine) plan.shrinkage = (1);
  return plan;
}

double nanoseconds_for(const Plan& plan, std::size_t rows) {
  const double pass = double(rows) * (10 + double(plan.network.weight_count()) / 30);
  return double(plan.max_iter) *
         (plan.solver == Solver::lm ? 3 * pass + step_cost(plan.network, rows) / 100 : pass);
}

std::size_t network_count(const Plan& plan, std::size_t rows) {
  constexpr double patience = 10e9;
  const double affordable = std::clamp(patience / nanoseconds_for(plan, rows), 1.0, 4.0);
  return plan.options.n_networks.value_or(plan.options.solver ? 1 : std::size_t(affordable));
}

}  // namespace etalonic::nn
