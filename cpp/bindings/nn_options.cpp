// Reads an estimator's parameters into the options of the same names.
#include "binding.hpp"
#include "etalonic/nn/training.hpp"

namespace etalonic::bindings {

/// Parameters that are absent keep their defaults.
nn::Options nn_options(const py::dict& parameters) {
  nn::Options options;
  const auto read = [&](const char* name, auto& option) { read_option(parameters, name, option); };
  const auto choose = [&](const char* name, auto& option, auto named) {
    std::string word;
    read(name, word);
    if (parameters.contains(name)) option = named(word);
  };
  read("hidden_layer_sizes", options.hidden_layer_sizes);
  choose("activation", options.activation, nn::activation_named);
  choose("solver", options.solver, nn::solver_named);
  read("alpha", options.alpha);
  read("n_networks", options.n_networks);
  read("max_iter", options.max_iter);
  read("seed", options.seed);
  read("tol", options.tol);
  read("n_iter_no_change", options.n_iter_no_change);
  read("early_stopping", options.early_stopping);
  read("validation_fraction", options.validation_fraction);
  read("max_fun", options.max_fun);
  read("batch_size", options.batch_size);
  choose("learning_rate", options.learning_rate, nn::schedule_named);
  read("learning_rate_init", options.learning_rate_init);
  read("shuffle", options.shuffle);
  read("power_t", options.power_t);
  read("momentum", options.momentum);
  read("nesterovs_momentum", options.nesterovs_momentum);
  read("beta_1", options.beta_1);
  read("beta_2", options.beta_2);
  read("epsilon", options.epsilon);
  std::vector<Array<std::uint8_t>> masks;
  read("connections", masks);
  for (const auto& mask : masks) options.connections.push_back(to_matrix(mask));
  return options;
}

}  // namespace etalonic::bindings
