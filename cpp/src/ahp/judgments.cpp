#include "ahp/judgments.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

#include "ahp/algebra.hpp"
#include "etalonic/error.hpp"

namespace etalonic::ahp {
namespace {

std::string text(double value) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.4g", value);
  return digits;
}

/// Half a unit of the last decimal, counting at least two decimals.
double rounding_error(double value) noexcept {
  double unit = 0.01;
  while (std::abs(value - unit * std::rint(value / unit)) > 1e-6 * value) unit /= 10;
  return unit / 2;
}

bool reciprocal(double a, double b) noexcept {
  if (std::abs(a * b - 1) < 0.0101) return true;
  const double a_error = rounding_error(a), b_error = rounding_error(b);
  return (a - a_error) * (b - b_error) <= 1 && 1 <= (a + a_error) * (b + b_error);
}

double checked_cell(MatrixView<const double> judgments, std::size_t row, std::size_t column) {
  const double value = judgments(row, column);
  if (value < 1 / max_ratio || value > max_ratio) {
    const char* rule = value > 0 ? "between 1e-50 and 1e50" : "positive";
    throw InputError("a judgment must be " + std::string(rule) + ", not " + text(value),
                     {.row = row, .column = column});
  }
  return value;
}

}  // namespace

Matrix<double> reconcile(MatrixView<const double> judgments) {
  require(judgments.rows() == judgments.columns(), "a matrix of judgments must be square");
  stack_size(judgments);
  const std::size_t n = judgments.rows();
  Matrix<double> result(n, n, 1);
  for (std::size_t i = 0; i < n; ++i) {
    if (std::abs(judgments(i, i) - 1) > 1e-6) {
      throw InputError("an item against itself must be 1, not " + text(judgments(i, i)),
                       {.row = i, .column = i});
    }
    for (std::size_t j = i + 1; j < n; ++j) {
      const double upper = checked_cell(judgments, i, j), lower = checked_cell(judgments, j, i);
      if (!std::isnan(upper * lower) && !reciprocal(upper, lower)) {
        throw InputError("the judgment is " + text(upper) + ", so the reverse must be " +
                             text(1 / upper) + ", but it is " + text(lower),
                         {.row = i, .column = j});
      }
      const bool keep_upper = std::isnan(lower) || upper >= lower;
      const double mirrored = 1 / (keep_upper ? upper : lower);
      result(i, j) = keep_upper ? upper : mirrored;
      result(j, i) = keep_upper ? mirrored : lower;
    }
  }
  return result;
}

std::size_t stack_size(MatrixView<const double> stack) {
  require(stack.columns() >= 1 && stack.columns() <= max_items,
          "a matrix of judgments must compare from 1 to 2,000 items");
  require(stack.rows() % stack.columns() == 0, "matrices of judgments must be square");
  return stack.rows() / stack.columns();
}

std::size_t unanswered_pairs(MatrixView<const double> judgments) noexcept {
  std::size_t count = 0;
  for (std::size_t i = 0; i < judgments.rows(); ++i) {
    for (const double cell : judgments.row(i).first(i)) count += std::isnan(cell);
  }
  return count;
}

std::optional<std::size_t> unreachable_item(MatrixView<const double> judgments) {
  std::vector<bool> reached(judgments.rows());
  std::vector<std::size_t> frontier{0};
  while (!frontier.empty()) {
    const auto row = judgments.row(frontier.back());
    frontier.pop_back();
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (reached[j] || std::isnan(row[j])) continue;
      reached[j] = true;
      frontier.push_back(j);
    }
  }
  const auto first = std::find(reached.begin(), reached.end(), false);
  if (first == reached.end()) return std::nullopt;
  return std::size_t(first - reached.begin());
}

Matrix<double> grounded_laplacian(MatrixView<const double> judgments) {
  const std::size_t n = judgments.rows();
  Matrix<double> laplacian(n, n, 1 / double(n));
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      if (i == j || std::isnan(judgments(i, j))) continue;
      laplacian(i, i) += 1;
      laplacian(i, j) -= 1;
    }
  }
  return laplacian;
}

std::vector<double> fit_logs(MatrixView<const double> judgments) {
  const std::size_t n = judgments.rows();
  Matrix<double> logs(n, 1);
  for (std::size_t i = 0; i < n; ++i) {
    double running = 1;  // logarithms are slow, so one is taken only to keep the product in range
    for (const double cell : judgments.row(i)) {
      if (!std::isnan(cell)) running *= cell;
      if (running > 1e200 || running < 1e-200) logs(i, 0) += std::log(std::exchange(running, 1));
    }
    logs(i, 0) += std::log(running);
  }
  if (unanswered_pairs(judgments) > 0) {
    logs = solve(grounded_laplacian(judgments), logs);
  } else {
    for (double& value : logs.values()) value /= double(n);
  }
  return {logs.values().begin(), logs.values().end()};
}

}  // namespace etalonic::ahp
