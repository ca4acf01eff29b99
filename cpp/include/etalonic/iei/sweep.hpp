#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/iei/criterion.hpp"
#include "etalonic/iei/source.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::iei {

inline constexpr std::size_t max_grid_points = 10'000'000;
inline constexpr std::size_t max_levels = 100'000;
inline constexpr double customary_level = 0.5;

struct SweepOptions {
  std::vector<double> deltas{};  ///< In any order. Empty: a grid that follows the data's range.
  std::vector<double> levels{};  ///< In any order. Empty: 0.05, 0.1, ..., 0.95.
  std::size_t base = 0;
  std::vector<double> scale{};  ///< One for each column. Empty: all 1.
  Criterion criterion = Criterion::shannon;
  /// The grid is swept in slices whose counts and histograms fit in about this many bytes.
  std::size_t memory_budget = std::size_t{256} << 20;
};

/// One class's container at the best point.
struct SweptClass {
  std::vector<std::uint8_t> reference;  ///< A 0 or 1 for each column.
  std::vector<double> frequencies;      ///< The share of the class's rows in tolerance, by column.
  std::vector<std::size_t> switched;    ///< Columns whose reference bit differs at level 0.5.
  std::size_t neighbour = 0;
  std::uint32_t centre_distance = 0;
  Ball ball;
  /// For each radius from 1 to centre_distance - 1. Empty for a class without a container.
  std::vector<Ball> by_radius;
};

struct SweepPoint {
  double delta = std::numeric_limits<double>::quiet_NaN();  ///< NaN when no class has a container.
  double level = 0;
  double criterion = 0;    ///< The mean over classes; 0 when none has a container.
  double compactness = 1;  ///< The mean of radius / centre distance.
  std::vector<std::uint32_t> radii;
};

struct Sweep {
  std::vector<double> deltas;
  std::vector<double> levels;
  std::vector<double> centre;  ///< The base class's column means.
  std::vector<double> scale;
  Matrix<double> surface;            ///< Deltas by levels.
  std::vector<SweepPoint> by_level;  ///< The best delta for each level.
  SweepPoint customary;              ///< The same at level 0.5, whether or not the grid has it.
  std::optional<SweepPoint> best;    ///< Absent when no container exists anywhere on the grid.
  std::vector<SweptClass> classes;   ///< At the best point.
};

/// The exact criterion at every delta and selection level, and the best point among them.
Sweep sweep(const ClassSource& classes, const SweepOptions& options = {},
            const Execution& execution = {});

inline Sweep sweep(const std::vector<Rows>& classes, const SweepOptions& options = {},
                   const Execution& execution = {}) {
  return sweep(ClassesInMemory(classes), options, execution);
}

}  // namespace etalonic::iei
