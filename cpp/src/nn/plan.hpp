#pragma once

#include <optional>

#include "etalonic/nn/training.hpp"

namespace etalonic::nn {

/// The options with every open choice made.
struct Plan {
  const Options& options;
  Architecture network;
  Solver solver;
  Precision arithmetic;
  std::optional<double> alpha;  ///< Empty when the evidence sets it.
  std::size_t max_iter;
  std::size_t batch_size;
  Schedule schedule;
  double rate;
  /// Decay apart from the gradient: over the run, an unused weight falls to exp(-shrinkage).
  double shrinkage;
  /// The weights that Options::connections holds at zero.
  std::vector<std::size_t> cut;
};

inline bool predicts_quantities(Output output) noexcept {
  return output == Output::identity || output == Output::exponential;
}

void validate(const Options& options);

/// The one architecture that the options describe.
Architecture architecture_for(const Dataset& data, std::size_t rows, const Options& options);

/// A small smooth network, if Levenberg-Marquardt can afford one on this many rows.
std::optional<Architecture> compact_architecture(const Dataset& data, std::size_t rows);

Plan plan_for(const Architecture& network, const Dataset& data, std::size_t rows,
              const Options& options);

/// How many networks to average.
std::size_t network_count(const Plan& plan, std::size_t rows);

/// A rough time for training one network.
double nanoseconds_for(const Plan& plan, std::size_t rows);

}  // namespace etalonic::nn
