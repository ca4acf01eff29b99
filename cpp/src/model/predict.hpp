// What the prediction of tiles shares with that of rows.
#pragma once

#include "model/plan.hpp"

namespace etalonic::model {

template <class T>
void check_results(const Plan& plan, std::size_t rows, const Results<T>& results);

/// Predicts the rows from `first` to just below `end`, into the same places of the results.
template <class T>
void predict_rows(const Plan& plan, MatrixView<const T> rows, std::size_t first, std::size_t end,
                  const Results<T>& results, Workspace& workspace);

}  // namespace etalonic::model
