#include "etalonic/iei/learn.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "etalonic/error.hpp"
#include "iei/containers/stages.hpp"
#include "iei/trees/rank.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

constexpr std::size_t max_deltas = 65'000;

/// A copy of the rows in class order.
template <class T>
struct Classes {
  std::vector<std::size_t> starts;
  Matrix<T> rows;
  std::vector<Rows> blocks;

  Classes(MatrixView<const T> values, const LabelledRows& data)
      : starts(data.classes + 1), rows(values.rows(), values.columns()) {
    for (const std::int32_t label : data.labels) ++starts[label + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::size_t> next = starts;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      const auto readings = values.row(row);
      const auto gap = std::ranges::find_if(readings, [](T x) { return std::isnan(x); });
      require(gap == readings.end(), "the reading is missing",
              {.row = row, .column = std::size_t(gap - readings.begin())});
      std::ranges::copy(readings, rows.row(next[data.labels[row]]++).begin());
    }
    for (std::size_t k = 0; k < data.classes; ++k)
      blocks.emplace_back(rows.view().block(starts[k], starts[k + 1] - starts[k]));
  }
};

/// The mean absolute deviation of each column.
template <class T>
std::vector<double> spreads(const Matrix<T>& rows) {
  std::vector<double> means(rows.columns()), deviations(rows.columns());
  const double share = 1 / double(rows.rows());
  // Offsets from the first row keep the spread of a constant column at exactly 0.
  const auto offset = [&](std::size_t row, std::size_t i) {
    return double(rows(row, i)) - rows(0, i);
  };
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += share * offset(row, i);
  }
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (std::size_t i = 0; i < means.size(); ++i)
      deviations[i] += share * std::abs(offset(row, i) - means[i]);
  }
  return deviations;
}

std::pair<std::size_t, Sweep> best_sweep(const std::vector<Rows>& classes,
                                         const LearnOptions& options,
                                         const std::vector<double>& scale,
                                         const Execution& execution) {
  const std::size_t tries = options.base ? 1 : classes.size();
  std::pair<std::size_t, Sweep> best;
  for (std::size_t i = 0; i < tries; ++i) {
    const std::size_t base = options.base.value_or(i);
    Sweep swept = sweep(classes, {options.deltas, options.levels, base, scale, options.criterion},
                        execution.part(double(i) / double(tries), double(i + 1) / double(tries)));
    const SweepPoint point = swept.best.value_or(SweepPoint{}),
                     held = best.second.best.value_or(SweepPoint{});
    if (i == 0 || better(point.criterion, point.compactness, held.criterion, held.compactness))
      best = {base, std::move(swept)};
  }
  return best;
}

template <class T>
Matrix<Step> entry_steps(const Matrix<T>& rows, const Sweep& swept, const Execution& execution) {
  constexpr std::size_t batch = 8;
  Matrix<Step> entries(rows.columns(), rows.rows());
  parallel_for(rows.columns(), sized_for(4 * double(rows.values().size()), execution),
               [&](const Task& task) {
                 const std::size_t feature = task.index;
                 std::vector<double> widths = swept.deltas;
                 for (double& width : widths) width *= swept.scale[feature];
                 for (std::size_t first = 0; first < rows.rows(); first += batch) {
                   const std::size_t count = std::min(batch, rows.rows() - first);
                   double deviations[batch]{};
                   std::uint32_t steps[batch];
                   for (std::size_t i = 0; i < count; ++i)
                     deviations[i] = std::abs(rows(first + i, feature) - swept.centre[feature]);
                   trees::rank<batch, double>(widths, deviations, steps);
                   std::copy_n(steps, count, &entries(feature, first));
                 }
               });
  return entries;
}

Containers containers_at(const Arrangement& arrangement, const Sweep& swept,
                         const std::vector<std::uint32_t>& radii) {
  std::vector<double> tolerances = swept.scale;
  Matrix<std::uint8_t> references(arrangement.classes(), arrangement.features());
  for (std::size_t i = 0; i < tolerances.size(); ++i) {
    tolerances[i] *= swept.deltas[arrangement.steps[i]];
    for (std::size_t k = 0; k < references.rows(); ++k)
      references(k, i) = arrangement.references(i, k);
  }
  return {swept.centre, std::move(tolerances), std::move(references), radii};
}

template <class T>
Learned learn(const Classes<T>& classes, const LearnOptions& options, const Execution& execution) {
  const std::vector<double> scale = options.scale.empty() ? spreads(classes.rows) : options.scale;
  auto [base, swept] = best_sweep(classes.blocks, options, scale, execution.part(0, 0.5));
  std::ranges::sort(swept.deltas);
  std::ranges::sort(swept.levels);
  // With no container anywhere, the stages start from an ordinary point and may yet find one.
  const SweepPoint start = swept.best.value_or(
      SweepPoint{swept.deltas[swept.deltas.size() / 4], customary_level, 0, 1, {}});
  const auto step = Step(std::ranges::find(swept.deltas, start.delta) - swept.deltas.begin());
  Arrangement arrangement(classes.starts,
                          entry_steps(classes.rows, swept, execution.part(0.5, 0.55)), step);
  Stages stages(arrangement, options.criterion, start.level);

  std::vector<StageResult> history;
  const auto record = [&](Stage stage, bool changed) {
    history.push_back({stage, stages.rating().criterion, stages.rating().compactness});
    return changed;
  };
  record(Stage::sweep, true);
  for (bool changed = true; std::exchange(changed, false);) {
    const double done = 1 - 0.45 / double(history.size());
    const Execution pass = execution.part(done, done);
    if (options.class_levels)
      changed |= record(Stage::class_levels, stages.choose_class_levels(swept.levels, base, pass));
    if (options.feature_levels)
      changed |= record(Stage::feature_levels, stages.flip_reference_bits(pass));
    if (options.feature_tolerances)
      changed |=
          record(Stage::feature_tolerances, stages.choose_tolerances(swept.deltas.size(), pass));
  }
  return {containers_at(arrangement, swept, stages.radii()), base, stages.levels(),
          std::move(history)};
}

}  // namespace

std::string_view name(Stage stage) noexcept {
  constexpr std::string_view names[] = {"sweep", "class_levels", "feature_levels",
                                        "feature_tolerances"};
  return names[std::size_t(stage)];
}

Learned learn_containers(const LabelledRows& data, const LearnOptions& options,
                         const Execution& execution) {
  validate(data);
  require(data.classes > 1, "containers need at least two classes, but there is only one class");
  require(options.deltas.size() <= max_deltas, "give at most 65,000 deltas");
  return std::visit([&](auto values) { return learn(Classes(values, data), options, execution); },
                    data.values);
}

}  // namespace etalonic::iei
