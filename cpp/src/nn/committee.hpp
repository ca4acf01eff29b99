// The default. No one kind of network suits every table, so several are tried on folds, and those
// that earn a share of the best blend are then trained on every row.
#pragma once

#include "nn/solvers.hpp"

namespace etalonic::nn {

bool suits_committee(const Problem& problem, const Options& options);

Team train_committee(const Problem& problem, const Options& options, const Execution& execution);

}  // namespace etalonic::nn
