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

/// Lays the rows' weights end to end, cuts them into `count` equal steps, and visits the row under
/// one point in each. A heavy row may be visited repeatedly. The first point is `phase` of the way
/// into its step. The phase then turns by the golden ratio, which keeps in time with no period that
/// the rows may have, as in a factorial design or a log of two machines in turn.
template <class Visit>
void draw_evenly(std::span<const ClassRun> runs, const double* weights, std::size_t count,
                 double phase, Visit visit) {
  double total = 0, passed = 0;
  for (const ClassRun& run : runs) total += run.weight;
  const double step = total / double(count);
  constexpr std::uint32_t golden_turn = 0x9e3779b9;
  auto turn = std::uint32_t(phase * 0x1p32);
  std::size_t drawn = 0;
  for (const ClassRun& run : runs) {
    for (const std::uint32_t row : run.rows) {
      passed += weights[row];
      for (; drawn < count && (double(drawn) + turn * 0x1p-32) * step < passed; ++drawn) {
        visit(row);
        turn += golden_turn;
      }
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
