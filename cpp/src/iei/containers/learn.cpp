#include "etalonic/iei/learn.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "etalonic/error.hpp"
#include "iei/containers/classes.hpp"
#include "iei/containers/stages.hpp"
#include "iei/rank.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

constexpr std::size_t max_deltas = 65'000;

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
                   for (std::size_t i = 0; i < count; ++i) {
                     deviations[i] = std::abs(rows(first + i, feature) - swept.centre[feature]);
                   }
                   rank<batch, double>(widths, deviations, steps);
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
    for (std::size_t k = 0; k < references.rows(); ++k) {
      references(k, i) = arrangement.references(i, k);
    }
  }
  return {swept.centre, std::move(tolerances), std::move(references), radii};
}

template <class T>
Learned learn_from(const SortedClasses<T>& classes, std::size_t base,
                   const std::vector<double>& scale, const LearnOptions& options,
                   const Execution& execution) {
  Sweep swept =
      sweep(classes.blocks, {options.deltas, options.levels, base, scale, options.criterion},
            execution.part(0, 0.5));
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
    if (options.class_levels) {
      changed |= record(Stage::class_levels, stages.choose_class_levels(swept.levels, base, pass));
    }
    if (options.feature_levels) {
      changed |= record(Stage::feature_levels, stages.flip_reference_bits(pass));
    }
    if (options.feature_tolerances) {
      changed |=
          record(Stage::feature_tolerances, stages.choose_tolerances(swept.deltas.size(), pass));
    }
  }
  return {containers_at(arrangement, swept, stages.radii()), base, stages.levels(),
          std::move(history)};
}

/// The classes to try as the base: all of them or, of many, the largest.
std::vector<std::size_t> bases_to_try(const std::vector<Rows>& classes) {
  constexpr std::size_t most = 10;
  std::vector<std::size_t> bases(classes.size());
  std::iota(bases.begin(), bases.end(), 0);
  std::ranges::stable_sort(bases, std::greater{}, [&](std::size_t k) { return classes[k].rows; });
  bases.resize(std::min(most, bases.size()));
  return bases;
}

template <class T>
std::size_t recognised_rows(const Containers& containers, const SortedClasses<T>& classes) {
  AlignedVector<std::byte> scratch(containers.scratch_bytes());
  Matrix<T> scores(64, containers.classes());
  std::size_t right = 0;
  for (std::size_t k = 0; k < containers.classes(); ++k) {
    for (std::size_t first = classes.starts[k]; first < classes.starts[k + 1];
         first += scores.rows()) {
      const std::size_t count = std::min(scores.rows(), classes.starts[k + 1] - first);
      containers.predict<T>(classes.rows.view().block(first, count), scores, scratch.data());
      for (std::size_t i = 0; i < count; ++i) {
        right += &*std::ranges::max_element(scores.row(i)) == &scores(i, k);
      }
    }
  }
  return right;
}

template <class T>
Learned learn(const SortedClasses<T>& classes, const LearnOptions& options,
              const Execution& execution) {
  const std::vector<double> scale = options.scale.empty() ? spreads(classes.rows) : options.scale;
  if (options.base) return learn_from(classes, *options.base, scale, options, execution);

  // The criterion sees only each class's neighbour, so the exam is the better judge of a base.
  const std::vector<std::size_t> bases = bases_to_try(classes.blocks);
  std::vector<std::optional<Learned>> tried(bases.size());
  std::vector<std::size_t> right(bases.size());
  parallel_for(bases.size(), execution, [&](const Task& task) {
    const Execution alone{1, [&](double done) { task.checkpoint(done); }};
    tried[task.index] = learn_from(classes, bases[task.index], scale, options, alone);
    right[task.index] = recognised_rows(tried[task.index]->containers, classes);
  });
  return *std::move(tried[std::size_t(std::ranges::max_element(right) - right.begin())]);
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
  return std::visit(
      [&](auto values) { return learn(SortedClasses(values, data), options, execution); },
      data.values);
}

}  // namespace etalonic::iei
