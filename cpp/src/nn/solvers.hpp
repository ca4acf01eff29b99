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

/// The training of one network: what every solver works on, and the records they all keep.
template <class T>
class Run {
 public:
  Run(const Problem& problem, const Plan& given_plan, Rows given_rows, Random& given_random,
      History& given_history, const Task& task);

  /// Notes an iteration that left this summed loss. False once it is time to stop.
  bool proceed(double loss);
  /// Runs the plan's solver from these weights, and leaves the last or those that validated best.
  void train(std::span<double> in_out);

  const Plan& plan;
  Objective<T> objective;
  std::vector<std::uint32_t> rows;
  double total_weight;
  AlignedVector<T> weights;
  Random& random;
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

struct Team {
  std::vector<Network> networks{};
  std::vector<History> histories{};
};

struct Assignment {
  Plan plan;
  Rows rows;
};

/// Trains each network by its assignment: on from its weights, or afresh if it has none.
void train_team(Team& team, const Problem& problem, const std::vector<Assignment>& assignments,
                const Execution& execution);

}  // namespace etalonic::nn
