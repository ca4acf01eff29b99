#pragma once

#include "nn/objective.hpp"
#include "nn/plan.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace etalonic::nn {

/// Counts the iterations since a value last fell by a tolerance.
class Patience {
 public:
  explicit Patience(const Options& options) noexcept : options_(options) {}

  bool runs_out_with(double value) noexcept {
    waited_ = value < best_ - options_.tol ? 0 : waited_ + 1;
    best_ = std::min(best_, value);
    return waited_ > options_.n_iter_no_change;
  }
  void renew() noexcept { waited_ = 0; }

 private:
  const Options& options_;
  double best_ = HUGE_VAL;
  std::size_t waited_ = 0;
};

/// Which rows train and which judge when to stop.
struct Split {
  std::vector<std::uint32_t> training;
  std::vector<std::uint32_t> validation{};
};

/// The training of one network: what every solver works on, and the records they all keep.
template <class T>
class Run {
 public:
  Run(const Problem& problem, const Plan& given_plan, Split split, std::span<const double> start,
      Random given_random, History& given_history, const Task& task);

  /// Notes an iteration that left this summed loss. False once it is time to stop.
  bool proceed(double loss);
  /// Runs the plan's solver and writes the weights it ends with, or those that validated best.
  void train(std::span<double> trained);

  const Plan& plan;
  Objective<T> objective;
  std::vector<std::uint32_t> rows;
  const double total_weight;
  AlignedVector<T> weights;
  Random random;
  History& history;

 private:
  std::vector<std::uint32_t> validation_;
  AlignedVector<T> best_weights_;
  double best_score_ = -HUGE_VAL, constant_loss_ = 0;
  Patience patience_;
  std::size_t iterations_ = 0;
};

template <class T>
void levenberg_marquardt(Run<T>& run);
template <class T>
void lbfgs(Run<T>& run);
/// Adam or SGD.
template <class T>
void descend(Run<T>& run);

/// Sets the output biases to those that best predict the scaled targets with no input.
template <class T>
void set_base_rates(const Problem& problem, T* weights) {
  const Layer& last = problem.network.layers().back();
  for (std::size_t unit = 0; unit < last.units; ++unit) {
    const Output output = problem.network.output();
    const double share = std::clamp(problem.target_means[unit], 1e-6, 1 - 1e-6);
    weights[last.bias(unit)] = T(output == Output::softmax    ? std::log(share * double(last.units))
                                 : output == Output::logistic ? std::log(share / (1 - share))
                                                              : 0);
  }
}

}  // namespace etalonic::nn
