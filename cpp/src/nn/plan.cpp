#include "nn/plan.hpp"

#include <algorithm>
#include <cmath>

#include "etalonic/error.hpp"

namespace etalonic::nn {
namespace {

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

Architecture with_hidden(const Dataset& data, std::vector<std::size_t> sizes,
                         Activation activation) {
  sizes.insert(sizes.begin(), data.columns());
  sizes.push_back(data.outputs());
  return Architecture(sizes, activation, data.output);
}

}  // namespace

Plan plan_for(const Dataset& data, std::size_t rows, const Options& options, const Fit* start) {
  validate(options);
  const bool single = std::holds_alternative<MatrixView<const float>>(data.inputs);
  const auto hidden = [&](std::size_t usual) {
    const auto& masks = options.connections;
    return options.hidden_layer_sizes.value_or(
        std::vector{masks.empty() ? usual : masks.front().columns()});
  };
  const Architecture small =
      start ? start->ensemble.architecture() : with_hidden(data, hidden(20), Activation::tanh);
  const double weights = double(small.weight_count()), cells = double(rows * data.outputs());
  const bool affordable = weights * weights * (cells + weights) < 3e8;
  const Solver solver = options.solver.value_or(
      affordable && data.output == Output::identity ? Solver::lm : Solver::adam);
  const bool lm = solver == Solver::lm;
  const Architecture network =
      start ? small
            : with_hidden(data, hidden(lm ? 20 : 100),
                          options.activation.value_or(lm ? Activation::tanh : Activation::relu));
  require(!lm || network.weight_count() <= 4096,
          "solver 'lm' takes at most 4096 weights; use 'lbfgs' or 'adam', or a smaller network");
  return {options,
          network,
          solver,
          single && !lm ? Precision::float32 : Precision::float64,
          lm ? options.alpha : options.alpha.value_or(1e-4),
          start ? start->histories.size() : options.n_networks.value_or(options.solver ? 1 : 4),
          options.max_iter.value_or(lm ? 100 : 200),
          options.batch_size.value_or(200),
          options.learning_rate.value_or(Schedule::constant),
          options.learning_rate_init.value_or(1e-3)};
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

}  // namespace etalonic::nn
