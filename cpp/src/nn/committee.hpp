// The default regression. No one kind of network suits every table, so several are trained and
// blended by their errors on rows they did not see.
#pragma once

#include "nn/solvers.hpp"

namespace etalonic::nn {

struct Fold {
  std::vector<std::uint32_t> training, held_out;
};

bool suits_committee(const Problem& problem, const Options& options);

Team train_committee(const Problem& problem, const Options& options, const Execution& execution);

/// An assignment to train by this plan for each fold.
inline std::vector<Assignment> on_folds(const Plan& plan, const std::vector<Fold>& folds) {
  std::vector<Assignment> assignments;
  for (const Fold& fold : folds) assignments.push_back({plan, fold.training});
  return assignments;
}

/// Finds the penalty of ridge regression that does best on the held-out rows. Returns the plan with
/// it, and leaves in `best` a network for each fold. The plan refers to `options`, which it sets.
Plan tune_ridge(const Problem& problem, const std::vector<Fold>& folds, Options& options,
                Team& best, const Execution& execution);

}  // namespace etalonic::nn
