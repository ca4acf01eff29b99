// The search for checks. Each vector lane follows one feature, so every tier finds the same ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// Lists are boosted on panels: for each row, the codes of this many features.
inline constexpr std::size_t panel_features = 16;
/// Codes are below this, and 0 means a missing reading.
inline constexpr std::size_t panel_codes = 64;

/// The first and second derivative of a loss, in fixed point so that their sums are exact.
struct Slope {
  std::int32_t gradient;
  std::int32_t curvature;
};

struct SlopedRow {
  std::uint32_t row;
  Slope slope;
};

/// For each feature of a panel: the low side that matters most, and how far the loss would fall.
struct PanelCuts {
  float gains[panel_features];
  std::int32_t cuts[panel_features];  ///< 4 * (the last low code) + 2 * (missing is low) + (upper).
};

struct Panel {
  const std::uint8_t* codes;
  std::int32_t last_codes[panel_features];
  bool has_missing;
};

/// In these, `bins` and the lists with an entry for each feature are padded to whole vectors.
struct TreeSearchKernels {
  /// Over the rows: each feature's least bin, its least bin above 0 (or 0), and its greatest.
  void (*extremes)(MatrixView<const std::uint8_t> bins, std::span<const std::uint32_t> rows,
                   std::uint8_t* least, std::uint8_t* least_present,
                   std::uint8_t* greatest) noexcept;
  /// How many of the rows, at most 65,535, have a bin up to `last` in each feature.
  void (*count_up_to)(MatrixView<const std::uint8_t> bins, std::span<const std::uint32_t> rows,
                      const std::uint8_t* last, std::uint16_t* counts) noexcept;
  /// Rates each way to add `step` to the score of one side. `total` sums the rows' slopes.
  void (*rate_cuts)(const Panel& panel, std::span<const SlopedRow> rows, Slope total, float step,
                    PanelCuts& best) noexcept;
};

ETALONIC_DECLARE_KERNELS(TreeSearchKernels, tree_search_kernels)

}  // namespace etalonic::simd
