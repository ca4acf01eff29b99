#include <cmath>
#include <utility>

#include "nn/cholesky.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {
namespace {

/// MacKay's evidence framework: each group of weights has a Gaussian prior whose width, like the
/// noise, is re-estimated from how many of the weights the data determine.
class Evidence {
 public:
  Evidence(const Problem& problem, double total_weight)
      : groups_(problem.network.weight_count()),
        observations_(total_weight * double(problem.network.outputs())),
        noise_is_known_(problem.network.output() != Output::identity) {
    std::size_t group = 0;
    for (const Layer& layer : problem.network.layers()) {
      std::fill_n(&groups_[layer.first_weight], (layer.inputs + 1) * layer.units, group++);
    }
    group_count_ = group;
  }

  /// `variances` is the diagonal of the inverse of the curvature plus `added`.
  template <class T>
  void update(double loss, const T* weights, std::span<const double> variances,
              std::span<const double> added, std::span<double> penalties) const {
    std::vector<double> determined(group_count_), squares(group_count_);
    double all_determined = 0;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const double share = std::max(0.0, 1 - added[i] * variances[i]);
      determined[groups_[i]] += share;
      all_determined += share;
      squares[groups_[i]] += double(weights[i]) * weights[i];
    }
    const double noise =
        noise_is_known_ ? 1 : 2 * loss / std::max(observations_ - all_determined, 1.0);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const double wanted = noise * (determined[groups_[i]] + 1e-9) / (squares[groups_[i]] + 1e-9);
      penalties[i] = std::clamp(wanted, std::max(1e-10, penalties[i] / 2), penalties[i] * 2);
    }
  }

 private:
  std::vector<std::size_t> groups_;
  std::size_t group_count_;
  double observations_;
  bool noise_is_known_;
};

}  // namespace

template <class T>
void levenberg_marquardt(Run<T>& run) {
  const Plan& plan = run.plan;
  const std::size_t size = plan.network.weight_count(), stride = simd::padded<T>(size);
  AlignedVector<T> storage(size * stride), gradient = weight_vector<T>(plan.network),
                                           trial = gradient;
  const MatrixView<T> curvature(storage.data(), size, size, stride);
  AlignedVector<double> penalty =
      plan.alpha ? penalties<double>(plan.network, *plan.alpha) : AlignedVector<double>(size, 0.1);
  std::vector<double> added(size), step(size), variances(size);
  const Evidence evidence(run.objective.problem(), run.total_weight);
  Cholesky cholesky(size);
  const auto penalized = [&](double loss, const AlignedVector<T>& weights) {
    for (std::size_t i = 0; i < size; ++i) loss += penalty[i] * weights[i] * weights[i] / 2;
    return loss;
  };

  double damping = 0.1 * run.total_weight;
  for (std::size_t slow_steps = 0; slow_steps <= plan.options.n_iter_no_change;) {
    const double value =
        penalized(run.objective.loss(run.weights.data(), run.rows, gradient.data()), run.weights);
    run.objective.curvature(run.weights.data(), run.rows, curvature);
    double loss = 0, gain = 0;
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
      gain = value - penalized(loss, trial);
      if (!(gain > 0)) continue;
      damping *= std::max(1.0 / 3, 1 - std::pow(2 * gain / promised - 1, 3));
      damping = std::max(damping, 1e-12);
      break;
    }
    std::swap(run.weights, trial);
    if (!run.proceed(loss)) return;
    slow_steps = gain < plan.options.tol * value ? slow_steps + 1 : 0;
    if (plan.alpha) continue;
    cholesky.inverse_diagonal(variances);
    evidence.update(loss, run.weights.data(), variances, added, penalty);
  }
}

template void levenberg_marquardt(Run<float>&);
template void levenberg_marquardt(Run<double>&);

}  // namespace etalonic::nn
