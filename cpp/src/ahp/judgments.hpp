// Steps on reconciled judgments, seen as a graph whose edges are the answered pairs.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "etalonic/ahp/priorities.hpp"
#include "etalonic/error.hpp"

namespace etalonic::ahp {

/// The number of square matrices that lie one below another. Throws if that is not their shape.
std::size_t stack_size(MatrixView<const double> stack);

/// Calls `use` with one matrix of a stack, and adds its place in the stack to any error.
template <class Use>
auto with_matrix(MatrixView<const double> stack, std::size_t item, Use use) {
  try {
    return use(stack.block(item * stack.columns(), stack.columns()));
  } catch (const InputError& error) {
    const Location& cell = error.location();
    throw InputError(error.reason(), {item, cell.row, cell.column, "matrix"});
  }
}

std::size_t unanswered_pairs(MatrixView<const double> judgments) noexcept;
/// The first item that no chain of answered pairs joins to item 0.
std::optional<std::size_t> unreachable_item(MatrixView<const double> judgments);

/// The graph's Laplacian plus 1/n in every cell, which makes it invertible.
Matrix<double> grounded_laplacian(MatrixView<const double> judgments);
/// The logarithms of the weights that fit connected judgments by least squares. They sum to 0.
std::vector<double> fit_logs(MatrixView<const double> judgments);

/// Fills the unanswered pairs so that lambda_max is least.
Matrix<double> complete(Matrix<double> judgments);

/// Falls back to Alonso and Lamata's index when the table ends before `items`.
RandomIndex covering(RandomIndex table, std::size_t items) noexcept;
double consistency_ratio(double lambda_max, std::size_t items, std::size_t unanswered,
                         RandomIndex table) noexcept;

Priorities priorities_of(MatrixView<const double> judgments, MatrixView<const double> completed,
                         std::size_t unanswered, Options options);

}  // namespace etalonic::ahp
