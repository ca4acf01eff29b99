#include <cmath>
#include <utility>

#include "etalonic/error.hpp"
#include "nn/solvers.hpp"

namespace etalonic::nn {

template <class T>
Run<T>::Run(const Problem& problem, const Plan& given_plan, Split split,
            std::span<const double> start, Random given_random, History& given_history,
            const Task& task)
    : plan(given_plan),
      objective(problem,
                [this, &task] { task.checkpoint(double(iterations_) / double(plan.max_iter)); }),
      rows(std::move(split.training)),
      total_weight(problem.sample.weight_of(rows)),
      weights(weight_vector<T>(plan.network)),
      random(given_random),
      history(given_history),
      validation_(std::move(split.validation)),
      patience_(plan.options) {
  if (!validation_.empty()) {
    set_base_rates(problem, weights.data());
    constant_loss_ = std::max(1e-30, objective.loss(weights.data(), validation_));
  }
  std::ranges::copy(start, weights.begin());
  for (const std::size_t weight : problem.cut) weights[weight] = 0;
}

template <class T>
bool Run<T>::proceed(double loss) {
  require(std::isfinite(loss), "training diverged; lower learning_rate_init");
  history.losses.push_back(loss / total_weight);
  if (!validation_.empty()) {
    const double score = 1 - objective.loss(weights.data(), validation_) / constant_loss_;
    history.validation_scores.push_back(score);
    if (score > best_score_) {
      best_score_ = score;
      best_weights_ = weights;
    }
    if (patience_.runs_out_with(-score)) {
      history.stop = Stop::validation;
      return false;
    }
  }
  if (++iterations_ < plan.max_iter) return true;
  history.stop = Stop::max_iter;
  return false;
}

template <class T>
void Run<T>::train(std::span<double> trained) {
  history.stop = Stop::converged;  // unless proceed() ends it
  if (plan.solver == Solver::adam || plan.solver == Solver::sgd) {
    descend(*this);
  } else {
    history.velocities = history.squares = {};
    plan.solver == Solver::lm ? levenberg_marquardt(*this) : lbfgs(*this);
  }
  if (history.losses.empty())
    history.losses = {objective.loss(weights.data(), rows) / total_weight};
  std::copy_n((best_weights_.empty() ? weights : best_weights_).begin(), trained.size(),
              trained.begin());
  require(std::ranges::all_of(trained, [](double weight) { return std::isfinite(weight); }),
          "training diverged; lower learning_rate_init");
}

template class Run<float>;
template class Run<double>;

}  // namespace etalonic::nn
