#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "etalonic/matrix.hpp"
#include "etalonic/nn/architecture.hpp"

namespace etalonic::nn {

/// Rows in either precision. They are read in place, never copied.
using Inputs = std::variant<MatrixView<const double>, MatrixView<const float>>;

/// A class for each row, from 0 to count - 1.
struct Classes {
  std::span<const std::int32_t> codes;
  std::size_t count;
};

/// What a network learns from, in the user's units.
struct Dataset {
  Inputs inputs;
  /// A column for each output. Softmax takes classes, or shares that sum to 1 in each row.
  std::variant<MatrixView<const double>, Classes> targets;
  Output output = Output::identity;
  /// Empty, or a weight for each row. Only their ratios matter, and 0 leaves a row out.
  std::span<const double> weights{};

  std::size_t rows() const;
  std::size_t columns() const;
  std::size_t outputs() const;
};

/// Throws InputError, with the row and column, unless the sizes agree and the targets and weights
/// suit the output.
void validate(const Dataset& data);

}  // namespace etalonic::nn
