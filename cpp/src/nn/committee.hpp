// The default regression. No one kind of network suits every table, so several are trained and
// blended by their errors on rows they did not see.
#pragma once

#include "nn/problem.hpp"

namespace etalonic::nn {

struct Team {
  std::vector<Network> networks{};
  std::vector<History> histories{};
};

struct Fold {
  std::vector<std::uint32_t> training, held_out;
};

bool suits_committee(const Problem& problem, const Options& options);

Team train_committee(const Problem& problem, const Options& options, const Execution& execution);

/// Ridge regression with the penalty that does best on the held-out rows: a network for each fold,
/// and then one trained on every row.
Team train_ridge(const Problem& problem, const std::vector<Fold>& folds,
                 const Execution& execution);

}  // namespace etalonic::nn
