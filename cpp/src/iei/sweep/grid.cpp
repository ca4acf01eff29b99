#include "iei/sweep/grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <string>

#include "etalonic/error.hpp"

namespace etalonic::iei {
namespace {

constexpr std::size_t even_steps = 128, tail_steps = 16, usual_levels = 19;

void require_within(const std::vector<double>& values, const char* name, double most,
                    const char* rule) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] >= 0 && values[i] <= most) continue;
    std::ostringstream message;
    message << name << " must be " << rule << ", but " << name << '[' << i << "] is " << values[i];
    throw InputError(message.str());
  }
}

double largest_deviation(const std::vector<ColumnSummary>& summaries,
                         const ToleranceFields& fields) {
  double reach = 0;
  for (const ColumnSummary& summary : summaries) {
    for (std::size_t i = 0; i < fields.centre.size(); ++i) {
      const double centre = fields.centre[i];
      const double deviation = std::max(summary.high[i] - centre, centre - summary.low[i]);
      if (fields.scale[i] > 0) reach = std::max(reach, deviation / fields.scale[i]);
    }
  }
  return std::min(reach, 1e300);
}

bool holds_nearly_all(const ClassSource& source, const ToleranceFields& field,
                      const Execution& execution) {
  const std::vector<ColumnCounts> counts = source.count(field, execution);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto ones = counts[i].ones.values();
    const double values = double(source.class_rows()[i]) * double(ones.size());
    if (std::accumulate(ones.begin(), ones.end(), 0.0) < 0.98 * values) return false;
  }
  return true;
}

}  // namespace

void validate(const SweepOptions& options, const ClassSource& source) {
  const std::size_t deltas =
      options.deltas.empty() ? even_steps + tail_steps : options.deltas.size();
  const std::size_t levels = options.levels.empty() ? usual_levels : options.levels.size();
  if (deltas > max_grid_points / levels || levels > max_levels) {
    throw InputError("a grid of " + std::to_string(deltas) + " deltas by " +
                     std::to_string(levels) +
                     " levels is too large: the limits are 10,000,000 points and 100,000 levels");
  }
  require_within(options.deltas, "deltas", 1e300, "finite and not negative");
  require_within(options.levels, "levels", 1, "in [0, 1]");
  require_within(options.scale, "scale", 1e300, "finite and not negative");
  if (!options.scale.empty() && options.scale.size() != source.columns()) {
    throw InputError("scale has " + std::to_string(options.scale.size()) + " values for " +
                     std::to_string(source.columns()) + " columns");
  }
  if (options.base >= source.classes()) {
    throw InputError("base must be a class index from 0 to " +
                     std::to_string(source.classes() - 1));
  }
}

std::vector<double> default_levels() {
  std::vector<double> levels;
  for (std::size_t i = 1; i <= usual_levels; ++i) levels.push_back(double(i) / (usual_levels + 1));
  return levels;
}

std::vector<double> default_deltas(const ClassSource& source,
                                   const std::vector<ColumnSummary>& summaries,
                                   ToleranceFields fields, const Execution& execution) {
  const double reach = largest_deviation(summaries, fields);
  if (reach == 0) return {1};
  const bool whole = reach >= 16 && std::ranges::all_of(summaries, &ColumnSummary::integers) &&
                     std::ranges::count(fields.scale, 1.0) == std::ssize(fields.scale);
  constexpr double finest_whole_reach = ToleranceFields::max_deltas;

  double bulk = reach;
  for (int zoom = 0; zoom < 8 && !(whole && bulk <= finest_whole_reach); ++zoom) {
    fields.deltas = {bulk / 8};
    if (!holds_nearly_all(source, fields, execution)) break;
    bulk /= 4;
  }

  const double spacing = !whole                       ? bulk / even_steps
                         : bulk <= finest_whole_reach ? 1
                                                      : std::ceil(bulk / even_steps);
  std::vector<double> deltas{spacing};
  while (deltas.back() < bulk * (1 - 1e-9)) deltas.push_back(spacing * double(deltas.size() + 1));
  const double tail_start = deltas.back();
  for (std::size_t i = 1; bulk < reach && i <= tail_steps; ++i) {
    const double delta = tail_start * std::pow(reach / tail_start, double(i) / tail_steps);
    deltas.push_back(whole ? std::ceil(delta) : delta);
  }
  return deltas;
}

}  // namespace etalonic::iei
