#include "model/predict.hpp"

#include <algorithm>

#include "model/screening.hpp"
#include "runtime/parallel.hpp"

namespace etalonic {
namespace {

using model::Plan;

template <class T>
std::int32_t best_class(const Plan& plan, std::span<const T> scores) noexcept {
  std::int32_t best = 0;
  T highest = scores[0];
  for (std::size_t i = 1; i < scores.size(); ++i) {
    best = scores[i] > highest ? std::int32_t(i) : best;
    highest = std::max(highest, scores[i]);
  }
  return highest >= T(plan.parts.output.unknown_below) ? best : unknown_class;
}

/// Scores rows[first], rows[first + 1], ... Without features they go to the predictor in place.
template <class T>
void score(const Plan& plan, MatrixView<const T> rows, std::size_t first, MatrixView<T> scores,
           std::byte* memory) {
  MatrixView<const T> block = rows.block(first, scores.rows());
  if (!plan.parts.features.empty()) {
    const MatrixView<T> features(reinterpret_cast<T*>(memory + plan.features_offset), block.rows(),
                                 plan.traits.features);
    make_features(plan.parts.features, rows, first, features);
    block = features;
  }
  if (block.rows() == 1) {
    return plan.parts.predictor->predict_row(block.row(0), scores.row(0), memory);
  }
  plan.parts.predictor->predict(block, scores, memory);
}

/// Kept out of line, so that the usual row pays for none of this.
template <class T>
[[gnu::noinline]] Status predict_any_row(const Plan& plan, std::span<const T> row,
                                         std::span<T> scores, Workspace& workspace) {
  check_width(plan, row.size());
  require(scores.size() == plan.traits.scores, "give a score for every output");
  const MatrixView<const T> rows(row.data(), 1, row.size());
  score(plan, rows, 0, {scores.data(), 1, scores.size()}, workspace.reserve(plan.workspace_bytes));
  return model::screen_row(plan, rows, 0, scores);
}

template <class T>
Status predict_row(const Plan& plan, std::span<const T> row, std::span<T> scores,
                   Workspace& workspace) {
  if (row.size() == plan.direct_width && !row.empty() && scores.size() == plan.traits.scores &&
      model::in_bounds(plan, row.data())) {
    plan.parts.predictor->predict_row(row, scores, workspace.reserve(plan.workspace_bytes));
    if (model::all_finite<T>(scores)) return Status::ok;
  }
  return predict_any_row(plan, row, scores, workspace);
}

template <class T>
void predict_batch(const Plan& plan, MatrixView<const T> rows, const Results<T>& results,
                   Workspace& workspace) {
  check_width(plan, rows.columns());
  check_results(plan, rows.rows(), results);
  predict_rows(plan, rows, 0, rows.rows(), results, workspace);
}

template <class T>
void predict_batch(const Plan& plan, MatrixView<const T> rows, const Results<T>& results,
                   const Execution& execution) {
  check_width(plan, rows.columns());
  check_results(plan, rows.rows(), results);
  constexpr double task_nanoseconds = 100'000;
  const Execution sized = sized_for(double(rows.rows()) * plan.row_nanoseconds, execution);
  const std::size_t task_rows =
      round_up(std::size_t(task_nanoseconds / plan.row_nanoseconds) + 1, plan.block_rows);
  const std::size_t tasks = divide_up(rows.rows(), task_rows);
  std::vector<Workspace> workspaces(worker_count(tasks, sized));
  parallel_for(tasks, sized, [&](const Task& task) {
    const std::size_t first = task.index * task_rows;
    predict_rows(plan, rows, first, std::min(rows.rows(), first + task_rows), results,
                 workspaces[task.worker]);
  });
}

template <class T>
std::int32_t checked_class(const Plan& plan, std::span<const T> scores) {
  require(plan.parts.output.one_class(), "this model does not choose a class");
  require(scores.size() == plan.traits.scores, "give a score for every output");
  return best_class(plan, scores);
}

}  // namespace

void model::refuse_rows(const Plan& plan, std::size_t width) {
  require(!plan.parts.tiles, "this model takes tiles of an image, not rows");
  throw InputError("the model takes " + std::to_string(plan.width) + " columns, not " +
                   std::to_string(width));
}

template <class T>
void model::check_results(const Plan& plan, std::size_t rows, const Results<T>& results) {
  const auto& [scores, classes, status] = results;
  const auto fits = [&](std::size_t count) { return count == 0 || count == rows; };
  require(fits(scores.rows()) && fits(classes.size()) && fits(status.size()),
          "each result needs an entry for every row");
  require(scores.rows() == 0 || scores.columns() == plan.traits.scores,
          "the scores need a column for every output");
  require(classes.empty() || plan.parts.output.one_class(), "this model does not choose a class");
}

template <class T>
void model::predict_rows(const Plan& plan, MatrixView<const T> rows, std::size_t first,
                         std::size_t end, const Results<T>& results, Workspace& workspace) {
  std::byte* memory = workspace.reserve(plan.workspace_bytes);
  for (; first < end; first += plan.block_rows) {
    const std::size_t count = std::min(plan.block_rows, end - first);
    const MatrixView<T> scores = results.scores.rows() > 0
                                     ? results.scores.block(first, count)
                                     : MatrixView(reinterpret_cast<T*>(memory + plan.scores_offset),
                                                  count, plan.traits.scores);
    score(plan, rows, first, scores, memory);
    // Screening comes second because the predictor hides the wait for memory behind its work.
    if (results.status.empty()) {
      require_usable<T>(plan, rows, first, scores);
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        results.status[first + i] = screen_row(plan, rows, first + i, scores.row(i));
      }
    }
    if (results.classes.empty()) continue;
    for (std::size_t i = 0; i < count; ++i) {
      results.classes[first + i] = best_class<T>(plan, scores.row(i));
    }
  }
}

template void model::check_results(const Plan&, std::size_t, const Results<float>&);
template void model::check_results(const Plan&, std::size_t, const Results<double>&);
template void model::predict_rows(const Plan&, MatrixView<const float>, std::size_t, std::size_t,
                                  const Results<float>&, Workspace&);
template void model::predict_rows(const Plan&, MatrixView<const double>, std::size_t, std::size_t,
                                  const Results<double>&, Workspace&);

Status Model::predict(std::span<const float> row, std::span<float> scores,
                      Workspace& workspace) const {
  return predict_row(*plan_, row, scores, workspace);
}

Status Model::predict(std::span<const double> row, std::span<double> scores,
                      Workspace& workspace) const {
  return predict_row(*plan_, row, scores, workspace);
}

void Model::predict(MatrixView<const float> rows, const Results<float>& results,
                    Workspace& workspace) const {
  predict_batch(*plan_, rows, results, workspace);
}

void Model::predict(MatrixView<const double> rows, const Results<double>& results,
                    Workspace& workspace) const {
  predict_batch(*plan_, rows, results, workspace);
}

void Model::predict(MatrixView<const float> rows, const Results<float>& results,
                    const Execution& execution) const {
  predict_batch(*plan_, rows, results, execution);
}

void Model::predict(MatrixView<const double> rows, const Results<double>& results,
                    const Execution& execution) const {
  predict_batch(*plan_, rows, results, execution);
}

std::int32_t Model::choose(std::span<const float> scores) const {
  return checked_class(*plan_, scores);
}

std::int32_t Model::choose(std::span<const double> scores) const {
  return checked_class(*plan_, scores);
}

}  // namespace etalonic
