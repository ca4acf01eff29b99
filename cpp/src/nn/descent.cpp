// Adam and SGD with momentum, on scikit-learn's conventions.
#include <cmath>
#include <numbers>

#include "nn/solvers.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace etalonic::nn {
namespace {

/// The moments of an idle unit decay into subnormal numbers, which cost some x86 processors a
/// hundred cycles each. While this lives, such results are zero.
class FlushedUnderflow {
#ifdef __x86_64__
 public:
  FlushedUnderflow() noexcept { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
  ~FlushedUnderflow() { _MM_SET_FLUSH_ZERO_MODE(mode_); }

 private:
  unsigned mode_ = _MM_GET_FLUSH_ZERO_MODE();
#endif
};

/// A table of up to about this size stays in the cache, where prefetching would only cost time.
constexpr std::size_t cached_values = 500'000;

double cosine_factor(double share_done) {
  constexpr double rise = 0.05;
  return std::min(1.0, share_done / rise) * (1 + std::cos(std::numbers::pi * share_done)) / 2;
}

template <class T>
AlignedVector<T> resumed(const Architecture& network, const std::vector<double>& saved) {
  auto values = weight_vector<T>(network);
  std::copy_n(saved.begin(), std::min(saved.size(), values.size()), values.begin());
  return values;
}

}  // namespace

template <class T>
void descend(Run<T>& run) {
  const Plan& plan = run.plan;
  const Options& options = plan.options;
  History& history = run.history;
  const bool adam = plan.solver == Solver::adam;
  if (adam == history.squares.empty()) {  // a first epoch, or the other solver's state
    history.velocities = history.squares = {};
    history.steps = 0;
  }
  const std::size_t count = plan.network.weight_count(), rows = run.rows.size();
  const std::size_t batch_size = std::min(plan.batch_size, rows);
  const bool prefetches = options.shuffle && rows * plan.network.inputs() > cached_values;
  const auto penalty = penalties<T>(plan.network, *plan.alpha);
  auto gradient = weight_vector<T>(plan.network);
  auto velocities = resumed<T>(plan.network, history.velocities);
  auto squares = resumed<T>(plan.network, history.squares);
  simd::DescentStep<T> step{.count = count,
                            .weights = run.weights.data(),
                            .gradient = gradient.data(),
                            .penalties = penalty.data(),
                            .velocities = velocities.data(),
                            .squares = adam ? squares.data() : nullptr,
                            .gradient_factor = 0,
                            .rate = 0,
                            .momentum = T(adam ? options.beta_1 : options.momentum),
                            .square_momentum = T(options.beta_2),
                            .epsilon = T(options.epsilon),
                            .kept = 1,
                            .nesterov = options.nesterovs_momentum};
  const auto take_step = simd::layers<T>().descend;
  // Dividing by a batch's own weight would undo the weighting when batches are small.
  const double mean_weight = run.total_weight / double(rows);
  const double planned_steps = double(plan.max_iter) * double(divide_up(rows, batch_size));
  const double decay = std::min(0.01, 2 * plan.shrinkage / planned_steps);
  double rate = plan.rate, steps_done = 0;
  double velocity_bias = std::pow(options.beta_1, history.steps);
  double square_bias = std::pow(options.beta_2, history.steps);

  [[maybe_unused]] const FlushedUnderflow flushed;
  for (Patience patience(options);;) {
    if (options.shuffle && batch_size < rows) run.random.shuffle(std::span(run.rows));
    if (plan.schedule == Schedule::invscaling && !adam) {
      rate = plan.rate / std::pow(double(history.rows_seen + 1), options.power_t);
    }
    double loss = 0;
    for (std::size_t first = 0; first < rows; first += batch_size, ++history.steps) {
      const Rows batch = Rows(run.rows).subspan(first, std::min(batch_size, rows - first));
      const Rows ahead = prefetches ? Rows(run.rows).subspan(first) : Rows{};
      loss += run.objective.loss(run.weights.data(), batch, gradient.data(), ahead);
      if (plan.schedule == Schedule::cosine) {
        rate = plan.rate * cosine_factor(++steps_done / (planned_steps + 1));
      }
      velocity_bias *= options.beta_1;
      square_bias *= options.beta_2;
      step.rate = T(adam ? rate * std::sqrt(1 - square_bias) / (1 - velocity_bias) : rate);
      step.gradient_factor = T(1 / (mean_weight * double(batch.size())));
      step.kept = T(1 - decay * rate / plan.rate);
      take_step(step);
    }
    history.rows_seen += rows;
    if (!run.proceed(loss)) break;
    const bool self_timed = plan.schedule == Schedule::cosine ||
                            (options.early_stopping && plan.schedule != Schedule::adaptive);
    if (self_timed || !patience.runs_out_with(history.losses.back())) continue;
    if (plan.schedule != Schedule::adaptive || rate <= 1e-6) break;
    rate /= 5;
    patience.renew();
  }
  history.velocities.assign(velocities.data(), velocities.data() + count);
  if (adam) history.squares.assign(squares.data(), squares.data() + count);
}

template void descend(Run<float>&);
template void descend(Run<double>&);

}  // namespace etalonic::nn
