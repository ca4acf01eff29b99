// Judging networks on rows that they were not trained on.
#pragma once

#include "nn/solvers.hpp"

namespace etalonic::nn {

struct Fold {
  std::vector<std::uint32_t> training, held_out;
};
using Folds = std::vector<Fold>;

/// As many folds of a cross-validation as it takes to hold out a few hundred rows.
Folds make_folds(const Problem& problem, Random random);

/// Trains a network for each fold by this plan.
void train_on_folds(Team& team, const Problem& problem, const Plan& plan, const Folds& folds,
                    const Execution& execution);

/// The weighted errors, in scaled units, of each fold's network on its held-out rows.
Matrix<double> held_out_errors(const Problem& problem, const Team& team, const Folds& folds);

/// Finds the penalty with which L-BFGS does best on the held-out rows, and leaves in `best` its
/// network for each fold. The returned plan refers to `options`, whose solver settings it replaces.
Plan tune_penalty(const Problem& problem, const Architecture& network, const Folds& folds,
                  Options& options, Team& best, const Execution& execution);

}  // namespace etalonic::nn
