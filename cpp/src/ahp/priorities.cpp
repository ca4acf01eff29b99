#include "etalonic/ahp/priorities.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

/// Solves small matrices a vector at a time, leaving lambda_max NaN for those that it cannot.
void solve_interleaved(MatrixView<const double> stack, std::size_t first, std::size_t count,
                       const StackResults& results, const Options& options) {
  const std::size_t n = stack.columns();
  const auto weights = results.weights.block(first, count);
  const auto lambda_max = results.lambda_max.subspan(first, count);
  MatrixView<const double> matrices = stack.block(first * n, count * n);
  simd::perron_kernels().solve_stack(matrices, max_ratio, weights, lambda_max.data());

  Matrix<double> reconciled;
  if (std::ranges::any_of(lambda_max, [](double value) { return std::isnan(value); })) {
    // Triangles and rounded reciprocals get a second run. The others must not change by a bit.
    reconciled = Matrix<double>(count * n, n);
    std::copy_n(matrices.data(), count * n * n, reconciled.data());
    for (std::size_t k = 0; k < count; ++k) {
      if (!std::isnan(lambda_max[k])) continue;
      std::ranges::copy(with_matrix(stack, first + k, reconcile).values(), &reconciled(k * n, 0));
    }
    matrices = std::as_const(reconciled).view();
    simd::perron_kernels().solve_stack(matrices, max_ratio, weights, lambda_max.data());
  }
  for (std::size_t k = 0; k < count; ++k) {
    if (std::isnan(lambda_max[k])) continue;
    results.consistency_ratio[first + k] =
        consistency_ratio(lambda_max[k], n, 0, options.random_index);
    if (options.method == Method::geometric_mean) {
      std::ranges::copy(geometric_means(matrices.block(k * n, n)), weights.row(k).begin());
    }
  }
}

void solve_block(MatrixView<const double> stack, std::size_t first, std::size_t count,
                 const StackResults& results, const Options& options) {
  const std::size_t n = stack.columns();
  const bool interleaved = n <= simd::max_interleaved_items && stack.stride() == n;
  if (interleaved) solve_interleaved(stack, first, count, results, options);
  for (std::size_t item = first; item < first + count; ++item) {
    if (interleaved && !std::isnan(results.lambda_max[item])) continue;
    const Priorities one =
        with_matrix(stack, item, [&](auto judgments) { return priorities(judgments, options); });
    std::ranges::copy(one.weights, results.weights.row(item).begin());
    results.lambda_max[item] = one.lambda_max;
    results.consistency_ratio[item] = one.consistency_ratio;
  }
}

}  // namespace

Priorities priorities_of(MatrixView<const double> judgments, MatrixView<const double> completed,
                         std::size_t unanswered, Options options) {
  const std::size_t n = judgments.rows();
  options.random_index = covering(options.random_index, n);
  auto [lambda_max, weights] = principal_eigenpair(completed);
  if (options.method == Method::geometric_mean) weights = geometric_means(judgments);
  return {std::move(weights), lambda_max,
          consistency_ratio(lambda_max, n, unanswered, options.random_index), options};
}

Priorities priorities(MatrixView<const double> judgments, const Options& options) {
  const std::size_t n = judgments.rows();
  if (n >= 8 && n <= max_items && n == judgments.columns() &&
      simd::perron_kernels().is_reciprocal(judgments, max_ratio)) {
    return priorities_of(judgments, judgments, 0, options);
  }
  const Matrix<double> reconciled = reconcile(judgments);
  const std::size_t unanswered = unanswered_pairs(reconciled);
  if (unanswered == 0) return priorities_of(reconciled, reconciled, 0, options);
  return priorities_of(reconciled, complete(reconciled), unanswered, options);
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
