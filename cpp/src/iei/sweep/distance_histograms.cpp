#include <algorithm>
#include <functional>
#include <mutex>
#include <optional>

#include "etalonic/iei/blocks.hpp"
#include "iei/sweep/quantizer.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"
#include "simd/bit_planes.hpp"

namespace etalonic::iei {
namespace {

using simd::field_group;
using simd::panel_rows;
static_assert(Quantizer::patch_rows == panel_rows);

constexpr std::size_t max_tile_rows = 512, probe_batch = 8;

std::uint32_t* bins_for(FieldHistograms& histograms, std::size_t probe, std::size_t cut) {
  std::size_t& first = histograms.first_bin[probe];
  if (first == FieldHistograms::unused) {
    first = histograms.bins.size();
    histograms.bins.resize(first + cut);
  }
  return &histograms.bins[first];
}

/// What the threads that measure one block share.
struct Job {
  const DistancePlan& plan;
  std::vector<FieldHistograms>& histograms;
  std::size_t rows_class;
  Quantizer quantize;
  std::vector<std::mutex> locks;  ///< One for each field; none when there is one thread.

  std::unique_lock<std::mutex> lock(std::size_t field) {
    return locks.empty() ? std::unique_lock<std::mutex>() : std::unique_lock(locks[field]);
  }
};

/// Measures tiles of rows small enough to stay in cache while every field passes over them.
class TileMeter {
 public:
  TileMeter(Job& job, std::size_t tile_rows)
      : job_(job),
        words_(divide_up(job.plan.fields.centre.size(), 32)),
        // The extra line keeps the group's panels out of each other's cache sets.
        panels_stride_(tile_rows * words_ + panel_rows),
        planes_(tile_rows * words_ * simd::step_bits),
        panels_(panels_stride_ * field_group) {}

  void measure(const Rows& tile, const Task& task) {
    slice(tile);
    const std::size_t fields = job_.plan.by_field.size(), groups = divide_up(fields, field_group);
    for (std::size_t turn = 0; turn < groups; ++turn) {
      // Threads start at different fields, so that they seldom want the same lock.
      const std::size_t first = (turn + task.worker * 7) % groups * field_group;
      bool binarized = false;
      for (std::size_t field = first; field < std::min(fields, first + field_group); ++field) {
        if (!choose_probes(field)) continue;
        if (!std::exchange(binarized, true)) {
          kernels_.binarize(planes_.data(), round_up(tile.rows, panel_rows) * words_, first,
                            panels_.data(), panels_stride_);
        }
        for (std::size_t done = 0; done < chosen_.size(); done += probe_batch) {
          run_probes(
              field,
              std::span(chosen_).subspan(done).first(std::min(probe_batch, chosen_.size() - done)),
              tile.rows);
        }
      }
      task.checkpoint();
    }
  }

 private:
  void slice(const Rows& tile) {
    alignas(max_vector_bytes) Quantizer::Steps steps{};
    for (std::size_t row = 0; row < tile.rows; row += panel_rows) {
      const Rows panel = tile.block(row, panel_rows);
      for (std::size_t column = 0; column < tile.columns; column += simd::stripe_columns) {
        job_.quantize(panel, column, reader_, steps);
        if (row + panel_rows < tile.rows) {
          prefetch(tile.block(row + panel_rows, panel_rows).stripe(column, simd::stripe_columns));
        }
        kernels_.slice(steps.data(), panel.rows, panel.stripe(column, simd::stripe_columns).columns,
                       &planes_[(row * words_ + column / 32 * panel_rows) * simd::step_bits]);
      }
    }
  }

  bool hopeless(std::size_t field, const Probe& probe) const {
    const std::size_t owner = job_.plan.by_field[field].probes[probe.own_probe].rows_class;
    return job_.histograms[field].beyond_cut[probe.own_probe] > job_.plan.class_rows[owner] / 2;
  }

  bool choose_probes(std::size_t field) {
    const auto& probes = job_.plan.by_field[field].probes;
    const auto lock = job_.lock(field);
    chosen_.clear();
    for (std::uint32_t i = 0; i < probes.size(); ++i) {
      if (probes[i].rows_class == job_.rows_class && !hopeless(field, probes[i]))
        chosen_.push_back(i);
    }
    return !chosen_.empty();
  }

  void run_probes(std::size_t field, std::span<const std::uint32_t> batch, std::size_t rows) {
    const FieldProbes& plan = job_.plan.by_field[field];
    const std::uint32_t* references[probe_batch];
    for (std::size_t i = 0; i < batch.size(); ++i) {
      references[i] = &plan.references[plan.probes[batch[i]].reference * words_];
    }
    hamming_.distances(references, words_, &panels_[field % field_group * panels_stride_],
                       {distances_[0], batch.size(), round_up(rows, panel_rows), max_tile_rows});

    FieldHistograms& histograms = job_.histograms[field];
    const auto lock = job_.lock(field);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Probe& probe = plan.probes[batch[i]];
      std::uint64_t masks[max_tile_rows / 64];
      const std::size_t within = kernels_.mark_within(distances_[i], rows, probe.cut, masks);
      histograms.beyond_cut[batch[i]] += std::uint32_t(rows - within);
      if (within == 0 || hopeless(field, probe)) continue;
      kernels_.tally(distances_[i], rows, masks, bins_for(histograms, batch[i], probe.cut));
    }
  }

  const simd::BitPlaneKernels& kernels_ = simd::bit_plane_kernels();
  const simd::HammingKernels& hamming_ = simd::hamming_kernels();
  Job& job_;
  std::size_t words_;
  std::size_t panels_stride_;
  AlignedVector<std::uint32_t> planes_;
  AlignedVector<std::uint32_t> panels_;
  alignas(max_vector_bytes) std::uint32_t distances_[probe_batch][max_tile_rows]{};
  std::vector<std::uint32_t> chosen_;
  PatchReader reader_;
};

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
  const Execution sized = sized_for(double(block.rows * (block.columns + 100)) / 2, execution);
  constexpr std::size_t tile_values = 1 << 18;
  const std::size_t most_rows = std::clamp(tile_values / block.columns, panel_rows, max_tile_rows);
  const std::size_t least_tiles = round_up(divide_up(block.rows, most_rows), sized.threads);
  const std::size_t tile_rows = round_up(divide_up(block.rows, least_tiles), panel_rows);
  const std::size_t tiles = divide_up(block.rows, tile_rows), workers = worker_count(tiles, sized);

  Job job{plan, by_field, rows_class, Quantizer(plan.fields),
          std::vector<std::mutex>(workers > 1 ? by_field.size() : 0)};
  std::vector<std::optional<TileMeter>> meters(workers);
  parallel_for(tiles, sized, [&](const Task& task) {
    auto& meter = meters[task.worker];
    if (!meter) meter.emplace(job, tile_rows);
    meter->measure(block.block(task.index * tile_rows, tile_rows), task);
  });
}

void DistanceHistograms::merge(const DistanceHistograms& other, const DistancePlan& plan) {
  require(other.by_field.size() == by_field.size() && plan.by_field.size() == by_field.size(),
          "the histograms are not of this plan");
  for (std::size_t field = 0; field < by_field.size(); ++field) {
    const auto& probes = plan.by_field[field].probes;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      by_field[field].beyond_cut[i] += other.by_field[field].beyond_cut[i];
      const auto added = other.by_field[field].of(i, probes[i].cut);
      if (added.empty()) continue;
      std::uint32_t* bins = bins_for(by_field[field], i, probes[i].cut);
      std::transform(added.begin(), added.end(), bins, bins, std::plus());
    }
  }
}

}  // namespace etalonic::iei
