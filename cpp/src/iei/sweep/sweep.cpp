#include "etalonic/iei/sweep.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "iei/sweep/field_scores.hpp"
#include "iei/sweep/grid.hpp"
#include "iei/sweep/planner.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

/// Some of a grid's values, ascending, each with its position in the caller's order.
struct Axis {
  std::vector<double> values;
  std::vector<std::size_t> positions;

  static Axis sorted(const std::vector<double>& grid) {
    Axis axis{{}, std::vector<std::size_t>(grid.size())};
    std::iota(axis.positions.begin(), axis.positions.end(), 0);
    std::ranges::stable_sort(axis.positions, {}, [&](std::size_t i) { return grid[i]; });
    for (const std::size_t position : axis.positions) axis.values.push_back(grid[position]);
    return axis;
  }

  std::size_t size() const noexcept { return values.size(); }

  Axis part(std::size_t first, std::size_t count) const {
    const std::size_t last = std::min(size(), first + count);
    return {{values.data() + first, values.data() + last},
            {positions.data() + first, positions.data() + last}};
  }
};

bool preferred(const SweepPoint& a, const SweepPoint& b) {
  if (better(a.criterion, a.compactness, b.criterion, b.compactness)) return true;
  if (better(b.criterion, b.compactness, a.criterion, a.compactness)) return false;
  return std::pair(a.delta, a.level) < std::pair(b.delta, b.level);
}

/// Sweeps slices of the grid into a result. A level past the result's own is the customary one,
/// which is scored but does not compete.
class Slices {
 public:
  Slices(const ClassSource& source, const SweepOptions& options, Sweep& result)
      : source_(source), options_(options), result_(result) {}

  void run(const Axis& deltas, const Axis& levels, const Execution& execution) {
    const ToleranceFields fields{result_.centre, result_.scale, deltas.values};
    counts_ = {};
    counts_ = source_.count(fields, execution.part(0, 0.3));
    std::vector<FieldProbes> probes = plan(levels, deltas.size(), execution.part(0.3, 0.35));

    // The size of the histograms is known only now, so the slice may have to be cut again.
    const Execution rest = execution.part(0.35, 1);
    for (std::size_t first = 0, last = 0; first < deltas.size(); first = last) {
      // With bare inner braces, GCC 12 would destroy the fields twice if the next copy threw.
      DistancePlan part{ToleranceFields{fields.centre, fields.scale, {}}, source_.class_rows(), {}};
      for (std::size_t bytes = 0; last < deltas.size(); ++last) {
        bytes += probes[last].most_bins() * sizeof(std::uint32_t);
        if (bytes > options_.memory_budget / 2 && last > first) break;
        part.fields.deltas.push_back(deltas.values[last]);
        part.by_field.push_back(std::move(probes[last]));
      }
      const double count = double(deltas.size());
      const Execution share = rest.part(double(first) / count, double(last) / count);
      const DistanceHistograms histograms = source_.measure(part, share.part(0, 0.95));
      record(histograms, first, deltas, levels, share.part(0.95, 1));
    }
  }

 private:
  MatrixView<Candidate> candidates_at(std::size_t field) {
    return candidates_.view().block(field * source_.classes(), source_.classes());
  }

  std::vector<FieldProbes> plan(const Axis& levels, std::size_t fields,
                                const Execution& execution) {
    const std::size_t classes = source_.classes();
    candidates_ = Matrix<Candidate>(fields * classes, levels.size());
    const double work =
        double(candidates_.values().size() * (source_.columns() / 64 + classes + 4));
    const Execution sized = sized_for(work, execution);
    std::vector<FieldProbes> probes(fields);
    std::vector<std::optional<Planner>> planners(worker_count(fields, sized));
    parallel_for(fields, sized, [&](const Task& task) {
      auto& planner = planners[task.worker];
      if (!planner) planner.emplace(levels.values, source_.class_rows(), source_.columns());
      probes[task.index] = planner->plan(counts_, task.index, candidates_at(task.index));
    });
    return probes;
  }

  void record(const DistanceHistograms& histograms, std::size_t first, const Axis& deltas,
              const Axis& levels, const Execution& execution) {
    const std::size_t fields = histograms.by_field.size(), classes = source_.classes();
    const auto measured = [&](std::size_t i) {
      return MeasuredField{
          source_.class_rows(),   counts_,           first + i, candidates_at(first + i),
          histograms.by_field[i], options_.criterion};
    };
    Matrix<std::uint32_t> radii(fields * classes, levels.size());
    Matrix<double> criteria(fields, levels.size()), compactnesses(fields, levels.size());
    double work = 0;
    for (const FieldHistograms& field : histograms.by_field) work += double(field.bins.size());
    parallel_for(fields, sized_for(work, execution), [&](const Task& task) {
      const std::size_t i = task.index;
      measured(i).score(radii.view().block(i * classes, classes), criteria.row(i),
                        compactnesses.row(i));
    });

    std::optional<std::pair<std::size_t, std::size_t>> new_best;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const std::size_t position = levels.positions[level];
      const bool on_grid = position < result_.levels.size();
      SweepPoint& point = result_.by_level[position];
      std::optional<std::size_t> winner;
      for (std::size_t i = 0; i < fields; ++i) {
        if (on_grid) result_.surface(deltas.positions[first + i], position) = criteria(i, level);
        if (!better(criteria(i, level), compactnesses(i, level), point.criterion,
                    point.compactness)) {
          continue;
        }
        point.criterion = criteria(i, level);
        point.compactness = compactnesses(i, level);
        winner = i;
      }
      if (!winner) continue;
      point.delta = deltas.values[first + *winner];
      for (std::size_t k = 0; k < classes; ++k) {
        point.radii[k] = radii(*winner * classes + k, level);
      }
      if (on_grid && (!result_.best || preferred(point, *result_.best))) {
        result_.best = point;
        new_best = {*winner, level};
      }
    }
    if (new_best) {
      result_.classes = measured(new_best->first).describe(new_best->second, result_.best->level);
    }
  }

  const ClassSource& source_;
  const SweepOptions& options_;
  Sweep& result_;
  std::vector<ColumnCounts> counts_;
  Matrix<Candidate> candidates_;
};

/// How many deltas and levels a slice may have. Half of the budget is left for histograms.
std::pair<std::size_t, std::size_t> slice_size(const ClassSource& source, std::size_t levels,
                                               std::size_t budget) {
  const std::size_t classes = source.classes(), columns = source.columns();
  const std::size_t worst_histograms = classes * columns * 2 * sizeof(std::uint32_t);
  levels = std::clamp<std::size_t>(budget / 2 / worst_histograms, 1, levels);
  const std::size_t per_delta =
      classes * (columns * sizeof(std::uint32_t) + levels * (columns / 8 + 96));
  return {std::clamp<std::size_t>(budget / 2 / per_delta, 1, ToleranceFields::max_deltas), levels};
}

}  // namespace

Sweep sweep(const ClassSource& source, const SweepOptions& options, const Execution& execution) {
  validate(options, source);
  Sweep result;
  {
    const auto summaries = source.summarize(options.base, execution.part(0, 0.05));
    result.centre = summaries[options.base].means();
    result.scale = options.scale.empty() ? std::vector(source.columns(), 1.0) : options.scale;
    result.deltas = options.deltas.empty()
                        ? default_deltas(source, summaries, {result.centre, result.scale, {}},
                                         execution.part(0.05, 0.05))
                        : options.deltas;
  }
  result.levels = options.levels.empty() ? default_levels() : options.levels;
  result.surface = Matrix<double>(result.deltas.size(), result.levels.size());

  std::vector<double> scored_levels = result.levels;
  const auto customary =
      std::size_t(std::ranges::find(scored_levels, customary_level) - scored_levels.begin());
  if (customary == scored_levels.size()) scored_levels.push_back(customary_level);
  for (const double level : scored_levels) {
    result.by_level.push_back(
        {.level = level, .radii = std::vector<std::uint32_t>(source.classes())});
  }

  const Axis deltas = Axis::sorted(result.deltas), levels = Axis::sorted(scored_levels);
  const auto [most_deltas, level_step] = slice_size(source, levels.size(), options.memory_budget);
  const std::size_t delta_slices = divide_up(deltas.size(), most_deltas);
  const std::size_t delta_step = divide_up(deltas.size(), delta_slices);
  const double share = 0.95 / double(delta_slices * divide_up(levels.size(), level_step));
  Slices slices(source, options, result);
  double done = 0.05;
  for (std::size_t delta = 0; delta < deltas.size(); delta += delta_step) {
    for (std::size_t level = 0; level < levels.size(); level += level_step, done += share) {
      slices.run(deltas.part(delta, delta_step), levels.part(level, level_step),
                 execution.part(done, done + share));
    }
  }
  result.customary = result.by_level[customary];
  result.by_level.resize(result.levels.size());
  return result;
}

}  // namespace etalonic::iei
