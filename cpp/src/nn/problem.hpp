#pragma once

#include <cstdint>
#include <vector>

#include "etalonic/nn/training.hpp"
#include "nn/column_reader.hpp"

namespace etalonic::nn {

/// The rows that count, and their weights.
struct Sample {
  /// Drops rows of weight 0 and scales the other weights to sum to their effective number
  /// (Kish's), so that penalties and evidence mean the same whatever the weights' unit.
  explicit Sample(const Dataset& data);

  double weight_of(Rows some) const noexcept;

  std::vector<std::uint32_t> rows;
  std::vector<double> weights;  ///< Empty, or one for each row of the data.
};

/// Refuses inputs that are not finite.
Moments moments_of(const Dataset& data, const Sample& sample);
Moments merged(const Moments& a, const Moments& b);

struct Scalings {
  Scaling inputs, targets;
};

Scalings scalings_for(const Dataset& data, const Moments& moments);

/// Everything that the loss depends on, but the weights and the choice of rows.
struct Problem {
  const Dataset& data;
  const Sample& sample;
  Architecture network;
  ColumnReader inputs, targets;
  std::span<const double> target_means{};
  /// The weights that are held at zero.
  std::vector<std::size_t> cut{};
};

}  // namespace etalonic::nn
