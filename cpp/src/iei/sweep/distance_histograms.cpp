#include <algorithm>
#include <functional>
#include <optional>

#include "etalonic/iei/blocks.hpp"
#include "iei/sweep/tile_meter.hpp"

namespace etalonic::iei {
namespace {

using simd::panel_rows;

/// Threads that shared histograms would spend their time passing cache lines to each other, so
/// each has a copy. Together the copies may take this much.
constexpr std::size_t bytes_for_copies = std::size_t{128} << 20;

std::size_t affordable_threads(const DistancePlan& plan, std::size_t rows_class) {
  std::size_t bytes = 1;
  for (const FieldProbes& field : plan.by_field) {
    for (const Probe& probe : field.probes) {
      bytes += sizeof(Probe) + (probe.rows_class == rows_class) * probe.cut * sizeof(std::uint32_t);
    }
  }
  return std::max<std::size_t>(2, bytes_for_copies / bytes);
}

void add_bins(FieldHistograms& to, const FieldHistograms& from, const FieldProbes& field) {
  for (std::size_t i = 0; i < field.probes.size(); ++i) {
    const auto added = from.of(i, field.probes[i].cut);
    if (added.empty()) continue;
    std::uint32_t* bins = to.bins_for(i, added.size());
    std::transform(added.begin(), added.end(), bins, bins, std::plus());
  }
}

/// Each copy began with the counts of `before`. Gives them all the total of what each has added.
void pool_beyond_cut(std::span<DistanceHistograms> copies, DistanceHistograms& before) {
  for (std::size_t field = 0; field < before.by_field.size(); ++field) {
    std::vector<std::uint32_t>& pooled = before.by_field[field].beyond_cut;
    for (std::size_t i = 0; i < pooled.size(); ++i) {
      const std::uint32_t start = pooled[i];
      for (const auto& copy : copies) pooled[i] += copy.by_field[field].beyond_cut[i] - start;
    }
    for (auto& copy : copies) copy.by_field[field].beyond_cut = pooled;
  }
}

}  // namespace

DistanceHistograms::DistanceHistograms(const DistancePlan& plan) {
  by_field.reserve(plan.by_field.size());
  for (const FieldProbes& field : plan.by_field) {
    FieldHistograms& histograms = by_field.emplace_back();
    histograms.beyond_cut.resize(field.probes.size());
    histograms.first_bin.resize(field.probes.size(), FieldHistograms::unused);
    histograms.bins.reserve(field.most_bins());
  }
}

void DistanceHistograms::add(const Rows& block, std::size_t rows_class, const DistancePlan& plan,
                             const Execution& execution) {
  require(block.columns == plan.fields.centre.size() && by_field.size() == plan.by_field.size(),
          "the block, the plan and the histograms must agree in shape");
  if (block.rows == 0) return;
  // A quarter of the true time, since each thread also brings histograms to merge.
  Execution sized = sized_for(double(block.rows * (block.columns + 100)) / 4, execution);
  if (sized.threads > 1)
    sized.threads = std::min(sized.threads, affordable_threads(plan, rows_class));
  constexpr std::size_t tile_values = 1 << 18;
  const std::size_t most_rows =
      std::clamp(tile_values / block.columns, panel_rows, TileMeter::max_rows);
  const std::size_t least_tiles = round_up(divide_up(block.rows, most_rows), sized.threads);
  const std::size_t tile_rows = round_up(divide_up(block.rows, least_tiles), panel_rows);
  const std::size_t tiles = divide_up(block.rows, tile_rows), workers = worker_count(tiles, sized);

  const Quantizer quantize(plan.fields);
  std::vector<std::optional<TileMeter>> meters(workers);
  const auto measure = [&](std::size_t first, std::size_t last, DistanceHistograms* by_worker) {
    const Execution part = sized.part(double(first) / double(tiles), double(last) / double(tiles));
    parallel_for(last - first, part, [&](const Task& task) {
      auto& meter = meters[task.worker];
      if (!meter) meter.emplace(plan, quantize, rows_class, tile_rows);
      meter->measure(block.block((first + task.index) * tile_rows, tile_rows),
                     by_worker[task.worker], task);
    });
  };
  if (workers == 1) return measure(0, tiles, this);

  // The threads compare notes just past halfway, which is when hopeless references show.
  std::vector<DistanceHistograms> copies;
  for (std::size_t worker = 0; worker < workers; ++worker) {
    auto& fields = copies.emplace_back(plan).by_field;
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i].beyond_cut = by_field[i].beyond_cut;
  }
  const std::size_t past_halfway = std::min(tiles, round_up(tiles * 9 / 16 + 1, workers));
  measure(0, past_halfway, copies.data());
  pool_beyond_cut(copies, *this);
  measure(past_halfway, tiles, copies.data());
  pool_beyond_cut(copies, *this);
  parallel_for(by_field.size(), {workers}, [&](const Task& task) {
    const std::size_t i = task.index;
    for (const auto& copy : copies) add_bins(by_field[i], copy.by_field[i], plan.by_field[i]);
  });
}

void DistanceHistograms::merge(const DistanceHistograms& other, const DistancePlan& plan) {
  require(other.by_field.size() == by_field.size() && plan.by_field.size() == by_field.size(),
          "the histograms are not of this plan");
  for (std::size_t i = 0; i < by_field.size(); ++i) {
    auto& beyond_cut = by_field[i].beyond_cut;
    std::ranges::transform(beyond_cut, other.by_field[i].beyond_cut, beyond_cut.begin(),
                           std::plus());
    add_bins(by_field[i], other.by_field[i], plan.by_field[i]);
  }
}

}  // namespace etalonic::iei
