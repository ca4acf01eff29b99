// A node's rows by class, and even samples of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace etalonic::iei::trees {

/// Numbers of training rows, in rising order and so grouped by class.
using Rows = std::span<const std::uint32_t>;

struct ClassRun {
  std::uint32_t label;
  Rows rows;
  double weight;
};

/// Lays the rows' weights end to end and visits the row under each of `count` evenly spaced points,
/// the first of them `phase` of a step from the start. A heavy row may be visited repeatedly.
template <class Visit>
void draw_evenly(std::span<const ClassRun> runs, const double* weights, std::size_t count,
                 double phase, Visit visit) {
  double total = 0, passed = 0;
  for (const ClassRun& run : runs) total += run.weight;
  const double step = total / double(count);
  std::size_t drawn = 0;
  for (const ClassRun& run : runs) {
    for (const std::uint32_t row : run.rows) {
      passed += weights[row];
      for (; drawn < count && (double(drawn) + phase) * step < passed; ++drawn) visit(row);
    }
  }
}

/// Rows that stand in for a larger set. Rare classes are kept whole.
struct Sample {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> runs;  ///< For each row, the index of its class's run.
  std::vector<double> weights;      ///< Those of a class sum to its whole weight.

  Sample(std::span<const ClassRun> classes, const double* row_weights, std::size_t about);
};

}  // namespace etalonic::iei::trees
