#include <algorithm>

#include "model/predict.hpp"
#include "runtime/parallel.hpp"

namespace etalonic {
namespace {

/// Several columns at a time, so that the compiler writes whole vectors.
template <std::size_t count, class T>
void interleave(const T* const* columns, std::size_t first_row, std::size_t rows, T* out,
                std::size_t stride) noexcept {
  const T* from[count];
  for (std::size_t k = 0; k < count; ++k) from[k] = columns[k] + first_row;
  for (std::size_t row = 0; row < rows; ++row) {
    T values[count];
    for (std::size_t k = 0; k < count; ++k) values[k] = from[k][row];
    std::copy_n(values, count, out + row * stride);
  }
}

template <class T>
void gather(const Columns<T>& columns, std::size_t first_row, MatrixView<T> out) noexcept {
  std::size_t column = 0;
  for (; column + 8 <= out.columns(); column += 8) {
    interleave<8>(&columns.starts[column], first_row, out.rows(), &out(0, column), out.stride());
  }
  for (; column < out.columns(); ++column) {
    interleave<1>(&columns.starts[column], first_row, out.rows(), &out(0, column), out.stride());
  }
}

template <class T>
void predict_columns(const model::Plan& plan, const Columns<T>& columns, const Results<T>& results,
                     const Execution& execution) {
  model::check_width(plan, columns.starts.size());
  model::check_results(plan, columns.rows, results);
  // Rows are gathered a block at a time, behind the earlier rows that lags look back to.
  const std::size_t step = std::max(plan.block_rows, plan.longest_lag);
  const std::size_t room = std::min(columns.rows, step + plan.longest_lag);
  const Execution sized = sized_for(double(columns.rows) * plan.row_nanoseconds, execution);
  const std::size_t tasks = divide_up(columns.rows, step), workers = worker_count(tasks, sized);
  std::vector<Workspace> workspaces(workers);
  std::vector<Matrix<T>> blocks(workers, Matrix<T>(room, plan.width));
  parallel_for(tasks, sized, [&](const Task& task) {
    const std::size_t first = task.index * step, end = std::min(columns.rows, first + step);
    const std::size_t start = first - std::min(first, plan.longest_lag);
    const MatrixView<T> rows = blocks[task.worker].view().block(0, end - start);
    gather(columns, start, rows);
    try {
      model::predict_rows<T>(plan, rows, first - start, rows.rows(),
                             model::slice(results, start, rows.rows()), workspaces[task.worker]);
    } catch (const InputError& error) {
      const Location& at = error.location();
      throw InputError(error.reason(), {.row = start + at.row.value_or(0), .column = at.column});
    }
  });
}

}  // namespace

void Model::predict(const Columns<float>& columns, const Results<float>& results,
                    const Execution& execution) const {
  predict_columns(*plan_, columns, results, execution);
}

void Model::predict(const Columns<double>& columns, const Results<double>& results,
                    const Execution& execution) const {
  predict_columns(*plan_, columns, results, execution);
}

}  // namespace etalonic
