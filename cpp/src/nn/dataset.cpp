#include "etalonic/nn/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "etalonic/error.hpp"

namespace etalonic::nn {
namespace {

void validate_targets(const Classes& classes, const Dataset& data) {
  require(data.output == Output::softmax, "classes need a softmax output");
  require(classes.codes.size() == data.rows(), "there must be one class for each row");
  for (std::size_t row = 0; row < classes.codes.size(); ++row) {
    require(std::size_t(classes.codes[row]) < classes.count, "no such class", {.row = row});
  }
}

void validate_targets(MatrixView<const double> targets, const Dataset& data) {
  require(targets.rows() == data.rows(), "inputs and targets must have the same number of rows");
  const bool shares = data.output == Output::softmax || data.output == Output::logistic;
  const double lowest = data.output == Output::identity ? -1e100 : 0, highest = shares ? 1 : 1e100;
  for (std::size_t row = 0; row < targets.rows(); ++row) {
    double total = 0;
    for (std::size_t column = 0; column < targets.columns(); ++column) {
      const double target = targets(row, column);
      total += target;
      if (target >= lowest && target <= highest) continue;
      throw InputError(shares       ? "a target must lie between 0 and 1"
                       : lowest < 0 ? "a target must be a finite number below 1e100 in size"
                                    : "a count must be finite and not negative",
                       {.row = row, .column = column});
    }
    if (data.output == Output::softmax) {
      require(std::abs(total - 1) < 1e-4, "the shares of the classes must sum to 1", {.row = row});
    }
  }
}

}  // namespace

std::size_t Dataset::rows() const {
  return std::visit([](auto view) { return view.rows(); }, inputs);
}

std::size_t Dataset::columns() const {
  return std::visit([](auto view) { return view.columns(); }, inputs);
}

std::size_t Dataset::outputs() const {
  const auto* classes = std::get_if<Classes>(&targets);
  return classes ? classes->count : std::get<0>(targets).columns();
}

void validate(const Dataset& data) {
  require(data.rows() > 0 && data.columns() > 0 && data.outputs() > 0,
          "training needs at least one row, one input and one target");
  require(data.rows() <= std::numeric_limits<std::uint32_t>::max(),
          "training takes at most 2^32 - 1 rows");
  std::visit([&](const auto& targets) { validate_targets(targets, data); }, data.targets);
  if (data.weights.empty()) return;
  require(data.weights.size() == data.rows(), "there must be one weight for each row");
  for (std::size_t row = 0; row < data.weights.size(); ++row) {
    require(data.weights[row] >= 0 && std::isfinite(data.weights[row]),
            "a weight must be finite and not negative", {.row = row});
  }
  require(std::ranges::max(data.weights) > 0, "the weights must not all be zero");
}

}  // namespace etalonic::nn
