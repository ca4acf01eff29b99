// Judges whether a row's readings, and the scores made from them, can be trusted.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "model/plan.hpp"

namespace etalonic::model {

struct Finding {
  Status status = Status::ok;
  const char* fault = nullptr;  ///< For an unusable row: why, and in which column.
  std::optional<std::size_t> column{};
};

template <class T>
bool all_finite(std::span<const T> scores) noexcept {
  if (scores.size() == 1) return std::isfinite(scores[0]);
  int found = 0;  // a loop without an early exit is vectorised
  for (const T score : scores) found |= !std::isfinite(score);
  return found == 0;
}

template <class T>
bool in_bounds(const Plan& plan, const T* row) noexcept {
  const Bounds<T>& bounds = std::get<Bounds<T>>(plan.bounds);
  return bounds.kernels.within(row, bounds.low.data(), bounds.high.data(), plan.width);
}

/// The full judgment, reading by reading. The functions below call it only when in doubt.
template <class T>
Finding inspect(const Plan& plan, MatrixView<const T> rows, std::size_t row,
                std::span<const T> scores) noexcept {
  const Bounds<T>& bounds = std::get<Bounds<T>>(plan.bounds);
  const std::vector<Feature>& features = plan.parts.features;
  Status status = Status::ok;
  for (std::size_t i = 0; i < plan.traits.features; ++i) {
    const std::size_t column = features.empty() ? i : features[i].input;
    const T reading = features.empty() ? rows(row, i) : reading_of(features[i], rows, row);
    if (std::isinf(reading)) return {Status::unusable, "the value is infinite", column};
    if (std::isnan(reading)) {
      if (!plan.traits.takes_missing && (features.empty() || !features[i].impute)) {
        return {Status::unusable, "the value is missing (NaN), and this model needs it", column};
      }
      status = Status::imputed;
    } else if (status == Status::ok) {
      const std::size_t codes = plan.parts.inputs[column].categories.size();
      const bool no_code =
          codes > 0 && (reading < 0 || reading >= T(codes) || reading != T(std::size_t(reading)));
      if (no_code || reading < bounds.low[column] || reading > bounds.high[column]) {
        status = Status::outside;
      }
    }
  }
  if (!all_finite(scores)) {
    return {Status::unusable, "the values are too large for this model to compute with"};
  }
  return {status};
}

/// The row's status. An unusable row's scores become NaN.
template <class T>
Status screen_row(const Plan& plan, MatrixView<const T> rows, std::size_t row,
                  std::span<T> scores) {
  if (plan.bounds_suffice && in_bounds(plan, &rows(row, 0)) && all_finite<T>(scores)) {
    return Status::ok;
  }
  const Status status = inspect<T>(plan, rows, row, scores).status;
  if (status == Status::unusable) std::ranges::fill(scores, std::numeric_limits<T>::quiet_NaN());
  return status;
}

/// Calls `holds` on runs of adjacent values: one run, unless the rows have gaps between them.
template <class T, class Test>
bool all_runs(MatrixView<const T> block, Test holds) {
  if (block.stride() == block.columns()) return holds(block.data(), block.rows() * block.columns());
  for (std::size_t row = 0; row < block.rows(); ++row) {
    if (!holds(&block(row, 0), block.columns())) return false;
  }
  return true;
}

/// Throws InputError for the first unusable row among those that were scored.
template <class T>
void require_usable(const Plan& plan, MatrixView<const T> rows, std::size_t first,
                    MatrixView<const T> scores) {
  const auto usable = [&](const T* values, std::size_t count) {
    return std::get<Bounds<T>>(plan.bounds).kernels.usable(values, count, plan.takes_missing);
  };
  const auto finite = [](const T* values, std::size_t count) {
    return all_finite<T>({values, count});
  };
  if (plan.longest_lag == 0 && all_runs(rows.block(first, scores.rows()), usable) &&
      all_runs(scores, finite)) {
    return;
  }
  for (std::size_t i = 0; i < scores.rows(); ++i) {
    const Finding finding = inspect(plan, rows, first + i, scores.row(i));
    if (finding.fault) {
      throw InputError(finding.fault, {.row = first + i, .column = finding.column});
    }
  }
}

}  // namespace etalonic::model
