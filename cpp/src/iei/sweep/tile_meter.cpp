#include "iei/sweep/tile_meter.hpp"

#include <algorithm>
#include <utility>

namespace etalonic::iei {

using simd::field_group;
using simd::panel_rows;
using simd::stripe_columns;
static_assert(Quantizer::patch_rows == panel_rows);

TileMeter::TileMeter(const DistancePlan& plan, const Quantizer& quantize, std::size_t rows_class,
                     std::size_t tile_rows)
    : plan_(plan),
      quantize_(quantize),
      rows_class_(rows_class),
      words_(divide_up(plan.fields.centre.size(), 32)),
      // The extra line keeps the group's panels out of each other's cache sets.
      panels_stride_(tile_rows * words_ + panel_rows),
      planes_(tile_rows * words_ * simd::step_bits),
      panels_(panels_stride_ * field_group) {}

void TileMeter::measure(const Rows& tile, DistanceHistograms& histograms, const Task& task) {
  slice(tile);
  std::size_t binarized = -1;
  for (std::size_t field = 0; field < plan_.by_field.size(); ++field) {
    const FieldProbes& wanted = plan_.by_field[field];
    FieldHistograms& found = histograms.by_field[field];
    chosen_.clear();
    for (std::uint32_t i = 0; i < wanted.probes.size(); ++i) {
      if (wanted.probes[i].rows_class == rows_class_ && !hopeless(wanted, found, i))
        chosen_.push_back(i);
    }
    const std::size_t group = field - field % field_group;
    if (!chosen_.empty() && std::exchange(binarized, group) != group) {
      task.checkpoint();
      kernels_.binarize(planes_.data(), round_up(tile.rows, panel_rows) * words_, group,
                        panels_.data(), panels_stride_);
    }
    for (std::size_t done = 0; done < chosen_.size(); done += probe_batch) {
      run_probes(field, {&chosen_[done], std::min(probe_batch, chosen_.size() - done)}, tile.rows,
                 found);
    }
  }
}

void TileMeter::slice(const Rows& tile) {
  alignas(max_vector_bytes) Quantizer::Steps steps{};
  for (std::size_t row = 0; row < tile.rows; row += panel_rows) {
    const Rows panel = tile.block(row, panel_rows);
    for (std::size_t column = 0; column < tile.columns; column += stripe_columns) {
      quantize_(panel, column, reader_, steps);
      if (row + panel_rows < tile.rows) {
        prefetch(tile.block(row + panel_rows, panel_rows).stripe(column, stripe_columns));
      }
      kernels_.slice(steps.data(), panel.rows, panel.stripe(column, stripe_columns).columns,
                     &planes_[(row * words_ + column / 32 * panel_rows) * simd::step_bits]);
    }
  }
}

bool TileMeter::hopeless(const FieldProbes& field, const FieldHistograms& histograms,
                         std::size_t probe) const {
  const std::size_t own = field.probes[probe].own_probe;
  return histograms.beyond_cut[own] > plan_.class_rows[field.probes[own].rows_class] / 2;
}

void TileMeter::run_probes(std::size_t field, std::span<const std::uint32_t> batch,
                           std::size_t rows, FieldHistograms& histograms) {
  const FieldProbes& wanted = plan_.by_field[field];
  const std::uint32_t* references[probe_batch];
  for (std::size_t i = 0; i < batch.size(); ++i) {
    references[i] = &wanted.references[wanted.probes[batch[i]].reference * words_];
  }
  hamming_.distances(references, words_, &panels_[field % field_group * panels_stride_],
                     {distances_[0], batch.size(), round_up(rows, panel_rows), max_rows});
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const std::uint32_t cut = wanted.probes[batch[i]].cut;
    std::uint64_t masks[max_rows / 64];
    const std::size_t within = kernels_.mark_within(distances_[i], rows, cut, masks);
    histograms.beyond_cut[batch[i]] += std::uint32_t(rows - within);
    if (within == 0 || hopeless(wanted, histograms, batch[i])) continue;
    kernels_.tally(distances_[i], rows, masks, histograms.bins_for(batch[i], cut));
  }
}

}  // namespace etalonic::iei
