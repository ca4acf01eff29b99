#include <cmath>
#include <deque>
#include <utility>

#include "nn/solvers.hpp"

namespace etalonic::nn {
namespace {

/// The last few steps and changes of gradient, which stand in for the inverse Hessian.
template <class T>
class Memory {
 public:
  using Vector = AlignedVector<T>;

  bool empty() const noexcept { return pairs_.empty(); }
  void clear() noexcept { pairs_.clear(); }

  void remember(const Vector& from, const Vector& to, const Vector& old_gradient,
                const Vector& gradient) {
    spare_.step = to;
    spare_.change = gradient;
    add(-1, from, spare_.step);
    add(-1, old_gradient, spare_.change);
    spare_.curvature = dot(spare_.step, spare_.change);
    const double change = dot(spare_.change, spare_.change);
    if (!(change > 0 && spare_.curvature > 1e-10 * change)) return;
    scale_ = spare_.curvature / change;
    pairs_.push_back(std::exchange(spare_, {}));
    if (pairs_.size() <= 10) return;
    spare_ = std::move(pairs_.front());
    pairs_.pop_front();
  }

  /// Turns a gradient into the step to subtract.
  void precondition(Vector& direction) {
    for (auto pair = pairs_.rbegin(); pair != pairs_.rend(); ++pair) {
      pair->share = dot(pair->step, direction) / pair->curvature;
      add(-pair->share, pair->change, direction);
    }
    const T scale = T(empty() ? 1 / std::sqrt(dot(direction, direction)) : scale_);
    for (T& value : direction) value *= scale;
    for (const Pair& pair : pairs_) {
      add(pair.share - dot(pair.change, direction) / pair.curvature, pair.step, direction);
    }
  }

  static double dot(const Vector& a, const Vector& b) {
    return simd::dense<T>().dot(a.data(), b.data(), a.size());
  }
  static void add(double factor, const Vector& from, Vector& to) {
    simd::dense<T>().add_scaled(T(factor), from.data(), to.data(), to.size());
  }

 private:
  struct Pair {
    Vector step, change;
    double curvature = 0, share = 0;
  };
  std::deque<Pair> pairs_;
  Pair spare_;
  double scale_ = 1;
};

}  // namespace

template <class T>
void lbfgs(Run<T>& run) {
  using Vector = AlignedVector<T>;
  const Options& options = run.plan.options;
  const Vector penalty = penalties<T>(run.plan.network, *run.plan.alpha);
  Memory<T> memory;
  Vector gradient(penalty.size()), trial = gradient, trial_gradient = gradient,
                                   direction = gradient;
  Vector pull = gradient;
  std::size_t evaluations = 0;
  double loss = 0;
  const auto evaluate = [&](const Vector& weights, Vector& slopes) {
    ++evaluations;
    loss = run.objective.loss(weights.data(), run.rows, slopes.data());
    for (std::size_t i = 0; i < pull.size(); ++i) pull[i] = penalty[i] * weights[i];
    memory.add(1, pull, slopes);
    return loss + memory.dot(pull, weights) / 2;
  };
  const auto steep = [limit = T(options.tol * run.total_weight)](T slope) {
    return std::abs(slope) > limit;
  };

  double value = evaluate(run.weights, gradient);
  while (std::ranges::any_of(gradient, steep)) {
    direction = gradient;
    memory.precondition(direction);
    const double descent = memory.dot(gradient, direction);
    double length = 1, trial_value = HUGE_VAL;
    for (int tries = 0; tries < 20 && descent > 0; ++tries) {
      trial = run.weights;
      memory.add(-length, direction, trial);
      trial_value = evaluate(trial, trial_gradient);
      if (trial_value <= value - 1e-4 * length * descent) break;
      // The least of the parabola through what is known, kept well inside the interval.
      const double least = descent * length / (2 * (trial_value - value + descent * length));
      length *= least > 0.1 ? std::min(least, 0.5) : 0.1;
    }
    if (!(trial_value < value)) {
      if (memory.empty()) return;
      memory.clear();
      continue;
    }
    memory.remember(run.weights, trial, gradient, trial_gradient);
    std::swap(run.weights, trial);
    std::swap(gradient, trial_gradient);
    value = trial_value;
    if (!run.proceed(loss)) return;
    if (evaluations >= options.max_fun) {
      run.history.stop = Stop::max_iter;
      return;
    }
  }
}

template void lbfgs(Run<float>&);
template void lbfgs(Run<double>&);

}  // namespace etalonic::nn
