#include <algorithm>
#include <cmath>

#include "model/plan.hpp"

namespace etalonic {
namespace {

template <class T>
std::vector<Input> measure(MatrixView<const T> rows) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  std::vector<T> low(rows.columns(), infinity), high(rows.columns(), -infinity);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (std::size_t column = 0; column < rows.columns(); ++column) {
      const T reading = rows(row, column);  // NaN fails both comparisons
      low[column] = reading < low[column] ? reading : low[column];
      high[column] = reading > high[column] ? reading : high[column];
    }
  }
  std::vector<Input> inputs(rows.columns());
  for (std::size_t column = 0; column < rows.columns(); ++column) {
    if (low[column] <= high[column]) inputs[column] = {.low = low[column], .high = high[column]};
  }
  return inputs;
}

/// Whether the feature is the row's own reading, where there is one.
bool is_copy(const Feature& feature) noexcept {
  return feature.lag == 0 && !feature.category && !feature.range && feature.offset == 0 &&
         feature.scale == 1;
}

template <class T>
T value_of(const Feature& feature, T reading) {
  double value = reading;
  if (std::isnan(reading)) {
    value = feature.impute.value_or(value);
  } else if (feature.category) {
    value = reading == T(*feature.category);
  } else if (feature.range) {
    // In the reading's precision, so that 32.1f is in the range that starts at 32.1.
    value = reading >= T(feature.range->low) && reading < T(feature.range->high);
  }
  value -= feature.offset;
  return T(feature.scale == 1 ? value : value / feature.scale);
}

template <class T>
void fill(const std::vector<Feature>& features, MatrixView<const T> rows, std::size_t first_row,
          MatrixView<T> out) {
  require(out.columns() == features.size() && first_row + out.rows() <= rows.rows(),
          "the matrix of features has the wrong shape");
  model::check_features(features, rows.columns());
  // Going down a feature takes its branches out of the loop; a short run of rows stays in cache.
  constexpr std::size_t run = 64;
  for (std::size_t first = 0; first < out.rows(); first += run) {
    const std::size_t end = std::min(out.rows(), first + run);
    for (std::size_t column = 0; column < features.size(); ++column) {
      const Feature& feature = features[column];
      if (is_copy(feature)) {
        const T stand_in = T(feature.impute.value_or(std::numeric_limits<double>::quiet_NaN()));
        for (std::size_t i = first; i < end; ++i) {
          const T reading = rows(first_row + i, feature.input);
          out(i, column) = std::isnan(reading) ? stand_in : reading;
        }
        continue;
      }
      for (std::size_t i = first; i < end; ++i) {
        out(i, column) = value_of(feature, model::reading_of(feature, rows, first_row + i));
      }
    }
  }
}

}  // namespace

void model::check_features(const std::vector<Feature>& features, std::size_t inputs) {
  for (std::size_t i = 0; i < features.size(); ++i) {
    const Feature& feature = features[i];
    const Location at{.item = i, .item_kind = "feature"};
    require(feature.input < inputs, "there is no such input", at);
    require(feature.lag <= Reader::max_size && feature.category.value_or(0) <= Reader::max_size,
            "its lag or category is too large", at);
    require(!(feature.category && feature.range), "it has both a category and a range", at);
    require(!feature.range || feature.range->low <= feature.range->high,
            "its range ends before it starts", at);
    require(std::isfinite(feature.impute.value_or(0)) && std::isfinite(feature.offset) &&
                std::isfinite(feature.scale) && feature.scale != 0,
            "impute, offset and scale must be finite, and scale not 0", at);
  }
}

std::vector<Input> inputs_of(MatrixView<const float> rows) { return measure(rows); }
std::vector<Input> inputs_of(MatrixView<const double> rows) { return measure(rows); }

void make_features(const std::vector<Feature>& features, MatrixView<const float> rows,
                   std::size_t first_row, MatrixView<float> out) {
  fill(features, rows, first_row, out);
}

void make_features(const std::vector<Feature>& features, MatrixView<const double> rows,
                   std::size_t first_row, MatrixView<double> out) {
  fill(features, rows, first_row, out);
}

}  // namespace etalonic
