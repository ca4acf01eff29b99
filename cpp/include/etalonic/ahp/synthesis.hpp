// Joining the alternatives' weights under several criteria, and the judgments of several experts.
#pragma once

#include <span>
#include <vector>

#include "etalonic/matrix.hpp"

namespace etalonic::ahp {

/// What is averaged over the criteria: the alternatives' weights, the weights over the greatest
/// one, or their logarithms.
enum class Mode { distributive, ideal, product };

/// Weights in proportion to positive measured values, or to their reciprocals.
std::vector<double> measured_weights(std::span<const double> values, bool higher_is_better);

/// Each row of weights as the scores that the mode averages.
Matrix<double> scores(MatrixView<const double> weights, Mode mode);

/// Each row of averaged scores as weights that sum to 1.
Matrix<double> totals(MatrixView<const double> scores, Mode mode);

/// The alternatives' overall weights, from a row of their weights for each criterion. In a deeper
/// hierarchy the criteria are its leaves, each weighted by the product along its branch.
std::vector<double> synthesize(std::span<const double> criteria,
                               MatrixView<const double> alternatives,
                               Mode mode = Mode::distributive);

/// The weighted geometric mean of each pair's judgments over the experts who answered it. Their
/// matrices lie one below another.
Matrix<double> aggregate(MatrixView<const double> stack, std::span<const double> experts);

/// From 1, when the rows of weights are all alike, to 0, when each item has its own champion who
/// rates it 9 against all others.
double consensus(MatrixView<const double> weights, std::span<const double> experts);

}  // namespace etalonic::ahp
