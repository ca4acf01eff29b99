// Prediction by container trees, on a block of rows that are the bits of a mask.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "etalonic/iei/forest.hpp"
#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

struct alignas(64) RowMask {
  std::uint64_t words[iei::Forest::block_rows / 64];
};

/// The first mask is empty, so the code 0 is a check that no row fails.
inline constexpr std::size_t no_rows = 0;

/// A search finds first a run of this many limits, and then the place within it.
inline constexpr std::size_t run_length = 16;

/// The distinct limits that a forest has for one feature.
struct LimitColumn {
  std::size_t feature;
  std::span<const double> limits;    ///< In rising order, and followed by a run of infinities.
  std::span<const double> run_ends;  ///< The last limit of each run, padded to whole runs.
  /// Masks of rows start here: those that lack the reading, then those above each limit.
  std::size_t first_mask;
};

/// A check, as 4 * (its mask) + 2 * (missing readings count as above) + (the limit is a lower one).
/// Each list ends with a spare entry, since checks are read in pairs.
struct CheckCodes {
  const std::uint32_t* codes;
  const std::uint32_t* missing_masks;  ///< For each check, its column's first_mask.
};

/// Nodes, each with the rows that have reached it. No row is at two, so a block's worth suffices.
struct Visits {
  static constexpr std::size_t capacity = iei::Forest::block_rows + 2;

  RowMask rows[3][capacity];  ///< Leaves, then two levels of containers in turn.
  std::uint32_t nodes[3][capacity];
};

struct TreeWalkKernels {
  /// Fill the columns' masks, and tell whether any of their readings is missing.
  bool (*mask_floats)(MatrixView<const float> rows, std::span<const LimitColumn> columns,
                      RowMask* masks) noexcept;
  bool (*mask_doubles)(MatrixView<const double> rows, std::span<const LimitColumn> columns,
                       RowMask* masks) noexcept;
  /// Sends `rows` down the tree. Those that end in a leaf of one class are added to its `votes`.
  /// The other leaves that rows reach are left in `visits`, and their number is returned.
  /// `checks.missing_masks` is null when nothing is missing.
  std::size_t (*walk)(const iei::Tree& tree, CheckCodes checks, const RowMask* masks,
                      const RowMask& rows, RowMask* votes, Visits& visits) noexcept;
  /// A counter is `digits` masks that hold a binary number for each row. Each counter gains 1
  /// where its mask in `votes` is set, and `votes` is cleared.
  void (*count)(std::span<RowMask> votes, RowMask* counters, std::size_t digits) noexcept;
  void (*read_counter)(const RowMask* counter, std::size_t digits, std::int32_t* counts) noexcept;
};

ETALONIC_DECLARE_KERNELS(TreeWalkKernels, tree_walk_kernels)

}  // namespace etalonic::simd
