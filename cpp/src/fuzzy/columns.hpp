// Networks are trained on just the columns they keep, and then widened to take whole rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "etalonic/nn/ensemble.hpp"

namespace etalonic::fuzzy {

using Columns = std::vector<std::size_t>;
using Table = MatrixView<const double>;

Columns all_columns(Table table);

/// With no columns it gives one of zeros, since a network needs an input.
Matrix<double> gather(Table table, std::span<const std::size_t> rows, const Columns& columns);

/// The same function of rows of this width, from which its inputs are these columns.
nn::Ensemble widened(const nn::Ensemble& narrow, const Columns& columns, std::size_t width);

}  // namespace etalonic::fuzzy
