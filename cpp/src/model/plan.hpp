#pragma once

#include <cstddef>
#include <tuple>
#include <vector>

#include "model/predictor.hpp"
#include "simd/screening.hpp"

namespace etalonic::model {

/// The training range of each input in the rows' own precision, so that a training value rounded
/// to float stays inside. The ends are finite, which puts infinite readings outside.
template <class T>
struct Bounds {
  std::vector<T> low, high;
  simd::Screening<T> kernels = simd::screening<T>();  // every tier gives the same verdicts
};

/// A model's parts, checked, and what prediction would otherwise work out on every call.
struct Plan {
  explicit Plan(Parts unchecked);

  Parts parts;
  Predictor::Traits traits;
  std::size_t width;  ///< The number of inputs.
  std::tuple<Bounds<float>, Bounds<double>> bounds;
  std::size_t longest_lag = 0;
  bool bounds_suffice;  ///< Whether a row within the bounds is ok: no lags and no categories.
  /// The width of rows that go straight to the predictor and have only bounds to meet, else 0.
  std::size_t direct_width;
  bool takes_missing = false;  ///< Whether any reading at all may be missing.
  double row_nanoseconds;
  std::size_t block_rows;
  /// A workspace holds scratch memory, then a block each of features, scores and encoded tiles.
  std::size_t features_offset, scores_offset, tiles_offset, workspace_bytes;
};

void check_features(const std::vector<Feature>& features, std::size_t inputs);

template <class T>
T reading_of(const Feature& feature, MatrixView<const T> rows, std::size_t row) noexcept {
  return feature.lag <= row ? rows(row - feature.lag, feature.input)
                            : std::numeric_limits<T>::quiet_NaN();
}

}  // namespace etalonic::model
