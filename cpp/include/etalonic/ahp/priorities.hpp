// Weights from pairwise comparisons. Cell (i, j) of a matrix of judgments says how many times item
// i is better than item j. NaN is an empty cell, so one triangle is enough.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::ahp {

inline constexpr std::size_t max_items = 2000;
/// Judgments, and the ratios that chains of them imply, lie between this and its reciprocal.
inline constexpr double max_ratio = 1e50;
/// The greatest consistency ratio of judgments that count as consistent.
inline constexpr double consistency_limit = 0.1;

enum class Method { eigenvector, geometric_mean };

/// Published tables of the mean consistency index of random matrices.
enum class RandomIndex { alonso_lamata, saaty1980, saaty2005, donegan_dodd };

struct Options {
  Method method = Method::eigenvector;
  RandomIndex random_index = RandomIndex::alonso_lamata;
};

struct Priorities {
  std::vector<double> weights;  ///< They sum to 1.
  double lambda_max = 0;
  double consistency_ratio = 0;
  /// As used: past the end of another table, the random index is Alonso and Lamata's.
  Options options;
};

/// The judgments with both triangles filled and exactly reciprocal; unanswered pairs stay NaN.
/// Where one of two cells is the other's rounded reciprocal, the greater is kept. Throws for any
/// other disagreement, a diagonal other than 1, or a judgment that is not a positive number.
Matrix<double> reconcile(MatrixView<const double> judgments);

/// Unanswered pairs take the values that make lambda_max least. Throws as reconcile() does, and if
/// the answered pairs do not connect all items.
Priorities priorities(MatrixView<const double> judgments, const Options& options = {});

/// Where the results for a stack go: a row or a value for each matrix.
struct StackResults {
  MatrixView<double> weights;
  std::span<double> lambda_max;
  std::span<double> consistency_ratio;
};

/// The priorities of square matrices that lie one below another. Returns the options as used.
Options priorities(MatrixView<const double> stack, const StackResults& results,
                   const Options& options = {}, const Execution& execution = {});

}  // namespace etalonic::ahp
