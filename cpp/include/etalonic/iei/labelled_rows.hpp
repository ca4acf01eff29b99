#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "etalonic/matrix.hpp"

namespace etalonic::iei {

/// What a classifier learns from. NaN is a missing reading.
struct LabelledRows {
  std::variant<MatrixView<const double>, MatrixView<const float>> values;
  std::span<const std::int32_t> labels;  ///< For each row, from 0 to classes - 1.
  std::size_t classes;

  static constexpr std::size_t max_classes = 10'000;

  std::size_t rows() const;
  std::size_t features() const;
};

/// Throws InputError, with the row and column, unless the sizes agree and no reading is infinite.
void validate(const LabelledRows& data);

}  // namespace etalonic::iei
