#include <algorithm>
#include <functional>
#include <mutex>

#include "etalonic/iei/blocks.hpp"
#include "iei/sweep/quantizer.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {

using simd::stripe_columns;

void ColumnCounts::add(const Rows& block, const ToleranceFields& fields,
                       const Execution& execution) {
  require(block.columns == ones.columns() && block.columns == fields.centre.size() &&
              fields.deltas.size() == ones.rows(),
          "the block, the fields and the counts must agree in shape");
  constexpr std::size_t task_rows = 8192, patch_rows = Quantizer::patch_rows;
  const auto& kernels = simd::entry_step_kernels();
  const Quantizer quantize(fields);
  const std::size_t stripes = divide_up(block.columns, stripe_columns);
  std::mutex merging;

  // A histogram of entry steps gives the counts of every field at once. One stripe's fits in the
  // first-level cache.
  const auto count_stripe = [&](const Task& task) {
    const std::size_t column = task.index % stripes * stripe_columns;
    const Rows rows = block.block(task.index / stripes * task_rows, task_rows);
    const Rows stripe = rows.stripe(column, stripe_columns);
    AlignedVector<std::uint16_t> entries((ones.rows() + 1) * stripe_columns);
    alignas(max_vector_bytes) Quantizer::Steps steps;
    PatchReader reader;
    for (std::size_t first = 0; first < rows.rows; first += patch_rows) {
      const Rows patch = rows.block(first, patch_rows);
      quantize(patch, column, reader, steps);
      if (first + patch_rows < rows.rows) prefetch(stripe.block(first + patch_rows, patch_rows));
      kernels.count_entries(steps.data(), patch.rows, stripe.columns, entries.data());
    }
    const std::scoped_lock lock(merging);
    kernels.accumulate_entries(entries.data(),
                               {&ones(0, column), ones.rows(), stripe.columns, ones.columns()});
  };
  parallel_for(stripes * divide_up(block.rows, task_rows),
               sized_for(double(block.rows * block.columns) / 3, execution), count_stripe);
}

void ColumnCounts::merge(const ColumnCounts& other) {
  require(other.ones.rows() == ones.rows() && other.ones.columns() == ones.columns(),
          "the counts are not of the same fields");
  std::ranges::transform(ones.values(), other.ones.values(), ones.data(), std::plus());
}

}  // namespace etalonic::iei
