#include "etalonic/ahp/priorities.hpp"

#include <algorithm>
#include <cmath>

#include "ahp/algebra.hpp"
#include "ahp/judgments.hpp"
#include "runtime/parallel.hpp"
#include "simd/perron.hpp"

namespace etalonic::ahp {
namespace {

std::vector<double> geometric_means(MatrixView<const double> judgments) {
  std::vector<double> weights = fit_logs(judgments);
  exponentiate(weights);
  return weights;
}

/// The vector kernel solves what it can; the rest, and every error, take the general path.
void solve_block(MatrixView<const double> stack, std::size_t first, std::size_t count,
                 const StackResults& results, const Options& options) {
  const std::size_t n = stack.columns();
  const bool interleaved = n <= simd::max_interleaved_items && stack.stride() == n;
  if (interleaved) {
    simd::perron_kernels().solve_stack(stack.block(first * n, count * n), max_ratio,
                                       results.weights.block(first, count),
                                       &results.lambda_max[first]);
  }
  for (std::size_t item = first; item < first + count; ++item) {
    double* weights = results.weights.row(item).data();
    if (interleaved && !std::isnan(results.lambda_max[item])) {
      results.consistency_ratio[item] =
          consistency_ratio(results.lambda_max[item], n, 0, options.random_index);
      if (options.method == Method::geometric_mean) {
        std::ranges::copy(with_matrix(stack, item, geometric_means), weights);
      }
      continue;
    }
    const Priorities one =
        with_matrix(stack, item, [&](auto judgments) { return priorities(judgments, options); });
    std::ranges::copy(one.weights, weights);
    results.lambda_max[item] = one.lambda_max;
    results.consistency_ratio[item] = one.consistency_ratio;
  }
}

}  // namespace

Priorities priorities_of(const Matrix<double>& judgments, const Matrix<double>& completed,
                         Options options) {
  const std::size_t n = judgments.rows();
  options.random_index = covering(options.random_index, n);
  auto [lambda_max, weights] = principal_eigenpair(completed);
  if (options.method == Method::geometric_mean) weights = geometric_means(judgments);
  return {std::move(weights), lambda_max,
          consistency_ratio(lambda_max, n, unanswered_pairs(judgments), options.random_index),
          options};
}

Priorities priorities(MatrixView<const double> judgments, const Options& options) {
  const Matrix<double> reconciled = reconcile(judgments);
  if (unanswered_pairs(reconciled) == 0) return priorities_of(reconciled, reconciled, options);
  return priorities_of(reconciled, complete(reconciled), options);
}

Options priorities(MatrixView<const double> stack, const StackResults& results,
                   const Options& options, const Execution& execution) {
  const std::size_t count = stack_size(stack), n = stack.columns();
  require(results.weights.rows() == count && results.weights.columns() == n &&
              results.lambda_max.size() == count && results.consistency_ratio.size() == count,
          "the results must have room for exactly the matrices of the stack");
  const Options used{options.method, covering(options.random_index, n)};
  const std::size_t step = n <= simd::max_interleaved_items ? 256 : divide_up(1 << 16, n * n);
  const Execution sized = sized_for(2 * double(count * n * n), execution);
  parallel_for(divide_up(count, step), sized, [&](const Task& task) {
    const std::size_t first = task.index * step;
    solve_block(stack, first, std::min(step, count - first), results, used);
  });
  return used;
}

}  // namespace etalonic::ahp
