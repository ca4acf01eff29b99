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
  std::size_t n_networks;
  std::size_t max_iter;
  std::size_t batch_size;
  Schedule schedule;
  double rate;
};

/// Validates the options and chooses the rest from the size of the problem. `start`, if there is
/// one, fixes the architecture and the number of networks.
Plan plan_for(const Dataset& data, std::size_t rows, const Options& options, const Fit* start);

/// The places in the weight vector that Options::connections holds at zero.
std::vector<std::size_t> cut_weights(const Architecture& network, const Options& options);

}  // namespace etalonic::nn
