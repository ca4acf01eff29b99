#include "etalonic/iei/separability.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "etalonic/iei/containers.hpp"
#include "iei/sweep/patches.hpp"

namespace etalonic::iei {
namespace {

constexpr std::size_t folds = 5;

Rows between(const Rows& rows, std::size_t first, std::size_t last) {
  return rows.block(first, last - first);
}

void copy_rows(const Rows& rows, MatrixView<double> to) {
  PatchReader().read(rows, [&](auto patch) {
    for (std::size_t i = 0; i < patch.rows; ++i) {
      std::copy_n(patch.row(i), patch.columns, &to(i, 0));
    }
  });
}

/// The mean absolute difference between rows that lie `lag` apart, on a sample of them.
double unlikeness(const Rows& rows, std::size_t lag) {
  Matrix<double> pair(2, rows.columns);
  double total = 0, pairs = 0;
  for (std::size_t row = 0; row + lag < rows.rows; row += 1 + (rows.rows - lag) / 50, ++pairs) {
    copy_rows(rows.block(row, 1), pair.view().block(0, 1));
    copy_rows(rows.block(row + lag, 1), pair.view().block(1, 1));
    for (std::size_t i = 0; i < rows.columns; ++i) total += std::abs(pair(0, i) - pair(1, i));
  }
  return total / pairs;
}

/// How many rows it takes for scan lines to be as unlike as distant ones: 5% to 25% of them.
std::size_t likeness_reach(const Rows& rows) {
  const double distant = unlikeness(rows, rows.rows / 2);
  std::size_t reach = rows.rows / 20;
  while (reach < rows.rows / 4 && unlikeness(rows, reach + 1) < 0.97 * distant) {
    reach = std::min(rows.rows / 4, reach + 1 + rows.rows / 20);
  }
  return reach;
}

/// Everything but one fold and a gap on each side of it.
ClassesInMemory training_rows(const std::vector<Rows>& classes,
                              const std::vector<std::size_t>& gaps, std::size_t fold) {
  std::vector<std::vector<Rows>> blocks;
  for (const Rows& each : classes) {
    const std::size_t gap = gaps[blocks.size()], first = each.rows * fold / folds;
    const std::size_t resume = std::min(each.rows, each.rows * (fold + 1) / folds + gap);
    blocks.push_back(
        {between(each, 0, first - std::min(first, gap)), between(each, resume, each.rows)});
  }
  return ClassesInMemory::from_blocks(std::move(blocks));
}

/// The class of highest membership. A row outside every container goes to the nearest class that
/// has none, if there is such a class: otherwise that class could never be recognised.
std::size_t recognise(std::span<const double> memberships, const Containers& containers) {
  const bool outside = std::ranges::max(memberships) < 0;
  const auto rank = [&](std::size_t k) {
    return std::pair(outside && !containers.radii()[k], memberships[k]);
  };
  std::size_t best = 0;
  for (std::size_t k = 1; k < memberships.size(); ++k) best = rank(k) > rank(best) ? k : best;
  return best;
}

double share_recognised(const Rows& rows, std::size_t rows_class, const Containers& containers) {
  const std::size_t step = std::clamp<std::size_t>((1 << 16) / rows.columns, 1, rows.rows);
  Matrix<double> values(step, rows.columns);
  std::size_t right = 0;
  for (std::size_t first = 0; first < rows.rows; first += step) {
    const Rows block = rows.block(first, step);
    copy_rows(block, values);
    const Matrix<double> memberships = containers.memberships(values.view().block(0, block.rows));
    for (std::size_t i = 0; i < block.rows; ++i) {
      right += recognise(memberships.row(i), containers) == rows_class;
    }
  }
  return double(right) / double(rows.rows);
}

/// The largest of the standard error of independent rows under chance, and those from the spread
/// between runs of rows, short and long, which also hold when rows are correlated.
double standard_error(const std::vector<double>& by_run, const std::vector<Rows>& classes,
                      const Separability& result) {
  double variance = 0;
  for (const Rows& each : classes) {
    variance += std::pow(result.chance, 3) * (1 - result.chance) / double(each.rows);
  }
  for (std::size_t joined = 1; joined <= by_run.size() / folds; joined *= 2) {
    double squares = 0;
    for (std::size_t first = 0; first < by_run.size(); first += joined) {
      const double accuracy = std::reduce(&by_run[first], &by_run[first] + joined) / double(joined);
      squares += std::pow(accuracy - result.accuracy, 2);
    }
    const double runs = double(by_run.size() / joined);
    variance = std::max(variance, squares / (runs * (runs - 1)));
  }
  return std::sqrt(variance);
}

}  // namespace

Separability separability(const std::vector<Rows>& classes, const SweepOptions& options,
                          const Execution& execution) {
  const ClassesInMemory all(classes);
  for (std::size_t k = 0; k < classes.size(); ++k) {
    require(classes[k].rows >= min_rows_to_check, "checking separability takes at least 10 rows",
            {.item = k, .item_kind = "class"});
  }
  all.summarize(options.base, execution.part(0, 0));  // places a bad value among all the rows

  std::vector<std::size_t> gaps;
  for (const Rows& each : classes) gaps.push_back(likeness_reach(each));
  const std::size_t runs_per_fold = std::ranges::min(all.class_rows()) >= 4 * folds ? 4 : 2;
  std::vector<double> by_run(folds * runs_per_fold);
  Separability result{.chance = 1 / double(classes.size()),
                      .by_class = std::vector<double>(classes.size())};
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const Execution part = execution.part(double(fold) / folds, double(fold + 1) / folds);
    const Sweep found = sweep(training_rows(classes, gaps, fold), options, part);
    const auto containers = found.best ? std::optional(Containers(found)) : std::nullopt;
    for (std::size_t run = fold * runs_per_fold; run < (fold + 1) * runs_per_fold; ++run) {
      for (std::size_t k = 0; k < classes.size(); ++k) {
        const std::size_t rows = classes[k].rows, runs = by_run.size();
        const Rows held_out = between(classes[k], rows * run / runs, rows * (run + 1) / runs);
        const double share =
            containers ? share_recognised(held_out, k, *containers) : result.chance;
        by_run[run] += share / double(classes.size());
        result.by_class[k] += share * double(held_out.rows);
        result.rows += held_out.rows;
      }
    }
  }
  for (std::size_t k = 0; k < classes.size(); ++k) result.by_class[k] /= double(classes[k].rows);
  result.accuracy =
      std::reduce(result.by_class.begin(), result.by_class.end()) / double(classes.size());
  result.margin = 3 * standard_error(by_run, classes, result);
  result.separable = result.accuracy > result.chance + result.margin;
  return result;
}

}  // namespace etalonic::iei
