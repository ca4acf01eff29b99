#pragma once

#include <cstdint>
#include <utility>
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

/// The data as every network of one fit sees it.
struct Problem {
  Problem(const Dataset& given_data, Sample given_sample, Moments given_moments,
          Scalings given_scalings)
      : data(given_data),
        sample(std::move(given_sample)),
        moments(std::move(given_moments)),
        scalings(std::move(given_scalings)) {}

  const Dataset& data;
  const Sample sample;
  const Moments moments;
  const Scalings scalings;
  const ColumnReader inputs{scalings.inputs}, targets{scalings.targets};
};

}  // namespace etalonic::nn
