// What the prediction of rows, of columns and of tiles share.
#pragma once

#include "model/plan.hpp"

namespace etalonic::model {

[[noreturn]] void refuse_rows(const Plan& plan, std::size_t width);

inline void check_width(const Plan& plan, std::size_t width) {
  if (width != plan.width || plan.parts.tiles) refuse_rows(plan, width);
}

template <class T>
Results<T> slice(const Results<T>& all, std::size_t first, std::size_t count) noexcept {
  Results<T> part;
  if (all.scores.rows() > 0) part.scores = all.scores.block(first, count);
  if (!all.classes.empty()) part.classes = all.classes.subspan(first, count);
  if (!all.status.empty()) part.status = all.status.subspan(first, count);
  return part;
}

template <class T>
void check_results(const Plan& plan, std::size_t rows, const Results<T>& results);

/// Predicts the rows from `first` to just below `end`, into the same places of the results.
template <class T>
void predict_rows(const Plan& plan, MatrixView<const T> rows, std::size_t first, std::size_t end,
                  const Results<T>& results, Workspace& workspace);

}  // namespace etalonic::model
