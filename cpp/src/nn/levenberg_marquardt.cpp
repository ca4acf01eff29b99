#include <cmath>
#include <limits>
#include <utility>

#include "nn/cholesky.hpp"
#include "nn/evidence.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {
template <class T>
void levenberg_marquardt(Run<T>& run) {
  const Plan& plan = run.plan;
  const std::size_t size = plan.network.weight_count(), stride = simd::padded<T>(size);
  AlignedVector<T> storage(size * stride), gradient = weight_vector<T>(plan.network),
                                           trial = gradient;
  const MatrixView<T> curvature(storage.data(), size, size, stride);
  AlignedVector<double> penalty =
      plan.alpha ? penalties<double>(plan.network, *plan.alpha) : AlignedVector<double>(size, 0.01);
  std::vector<double> added(size), step(size), determined(size), squares(size);
  const Evidence evidence(plan.network, run.total_weight);
  Cholesky cholesky(size);
  const auto penalized = [&](double loss, const AlignedVector<T>& weights) {
    for (std::size_t i = 0; i < size; ++i) loss += penalty[i] * weights[i] * weights[i] / 2;
    return loss;
  };

  constexpr double rounding = 8 * std::numeric_limits<T>::epsilon();
  std::size_t steps = 0;
  double damping = 0.1 * run.total_weight, last_value = HUGE_VAL;
  for (std::size_t slow_steps = 0; slow_steps <= plan.options.n_iter_no_change;) {
    const double value =
        penalized(run.objective.loss(run.weights.data(), run.rows, gradient.data()), run.weights);
    run.objective.curvature(run.weights.data(), run.rows, curvature);
    double loss = 0;
    // Nielsen's control of the damping, by how much of the promised fall a step delivers.
    for (double growth = 2;; damping *= growth, growth *= 2) {
      if (damping > 1e10 * run.total_weight) return;
      for (std::size_t i = 0; i < size; ++i) {
        added[i] = penalty[i] + damping;
        step[i] = gradient[i] + penalty[i] * run.weights[i];
      }
      if (!cholesky.factor<T>(curvature, added)) continue;
      cholesky.solve(step);
      double promised = 0;
      for (std::size_t i = 0; i < size; ++i) {
        trial[i] = T(run.weights[i] - step[i]);
        promised += step[i] * (damping * step[i] + gradient[i] + penalty[i] * run.weights[i]) / 2;
      }
      loss = run.objective.loss(trial.data(), run.rows);
      const double gain = value - penalized(loss, trial);
      // At the minimum for these penalties nothing is gained, but the penalties may yet move.
      if (std::max(promised, std::abs(gain)) <= rounding * value) break;
      if (!(gain > 0)) continue;
      damping *= std::max(1.0 / 3, 1 - std::pow(2 * gain / promised - 1, 3));
      damping = std::max(damping, 1e-12);
      break;
    }
    std::swap(run.weights, trial);
    if (!run.proceed(loss)) return;
    // Judged any sooner, an input that acts only through a curve or a product would be silenced.
    if (!plan.alpha && ++steps < 10) continue;
    const double change = std::abs(value - std::exchange(last_value, value));
    slow_steps = change <= plan.options.tol * value ? slow_steps + 1 : 0;
    if (plan.alpha) continue;
    // Counting the damping as prior keeps the penalty from crushing weights that have yet to grow.
    cholesky.inverse_diagonal(determined);
    for (std::size_t i = 0; i < size; ++i) {
      determined[i] = std::max(0.0, 1 - added[i] * determined[i]);
      squares[i] = double(run.weights[i]) * run.weights[i];
    }
    evidence.update(loss, determined, squares, penalty);
  }
}

template void levenberg_marquardt(Run<float>&);
template void levenberg_marquardt(Run<double>&);

}  // namespace etalonic::nn
