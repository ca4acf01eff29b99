#include "fuzzy/columns.hpp"

#include <algorithm>
#include <numeric>

namespace etalonic::fuzzy {

Columns all_columns(Table table) {
  Columns columns(table.columns());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

Matrix<double> gather(Table table, std::span<const std::size_t> rows, const Columns& columns) {
  Matrix<double> part(rows.size(), std::max<std::size_t>(columns.size(), 1));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) part(i, j) = table(rows[i], columns[j]);
  }
  return part;
}

nn::Ensemble widened(const nn::Ensemble& narrow, const Columns& columns, std::size_t width) {
  nn::Scaling scaling = nn::Scaling::none(width);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    scaling.offsets[columns[j]] = narrow.input_scaling().offsets[j];
    scaling.scales[columns[j]] = narrow.input_scaling().scales[j];
  }
  std::vector<nn::Network> networks;
  for (const auto& [shape, weights, shares] : narrow.networks()) {
    const nn::Layer& first = shape.layers().front();
    std::vector<double> spread(width * first.units);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      std::copy_n(&weights[first.weight(j, 0)], first.units, &spread[columns[j] * first.units]);
    }
    spread.insert(spread.end(), weights.begin() + std::ptrdiff_t(first.bias(0)), weights.end());
    std::vector<std::size_t> sizes = shape.sizes();
    sizes.front() = width;
    networks.push_back(
        {nn::Architecture(sizes, shape.activation(), shape.output()), spread, shares});
  }
  return {std::move(networks), std::move(scaling), narrow.output_scaling()};
}

}  // namespace etalonic::fuzzy
