// At the least lambda_max, every unanswered cell (i, j) equals exp(z[i] - z[j]) for one vector z,
// and log lambda_max is convex in z. So Newton's method needs n unknowns, however many pairs are
// unanswered. Scaled by its eigenvector, the matrix is a Markov chain; the gradient is then the net
// flow out of each item along the unanswered pairs, and the Hessian is that flow's covariance.
#include <algorithm>
#include <cmath>

#include "ahp/algebra.hpp"
#include "ahp/judgments.hpp"

namespace etalonic::ahp {
namespace {

struct Trial {
  std::vector<double> logs;
  Matrix<double> filled;
  Eigenpair right;
};

Trial fill(const Matrix<double>& judgments, std::vector<double> logs) {
  Matrix<double> filled = judgments;
  for (std::size_t i = 0; i < filled.rows(); ++i) {
    for (std::size_t j = 0; j < filled.rows(); ++j) {
      if (std::isnan(filled(i, j))) filled(i, j) = std::exp(logs[i] - logs[j]);
    }
  }
  Eigenpair right = principal_eigenpair(filled);
  return {std::move(logs), std::move(filled), std::move(right)};
}

struct Chain {
  Matrix<double> transitions;
  std::vector<double> stationary;
  Matrix<double> flows;  ///< Along the unanswered pairs; 0 elsewhere.
  std::vector<double> inflow, outflow;
  bool balanced = true;  ///< Each flow equals its reverse, as it does at the optimum.
};

Chain as_chain(const Matrix<double>& judgments, const Trial& trial) {
  const std::size_t n = judgments.rows();
  const auto& [lambda_max, weights] = trial.right;
  Chain chain{trial.filled, principal_eigenpair(transposed(trial.filled)).vector,
              Matrix<double>(n, n), std::vector<double>(n), std::vector<double>(n)};
  for (std::size_t i = 0; i < n; ++i) chain.stationary[i] *= weights[i];
  normalise(chain.stationary);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      chain.transitions(i, j) *= weights[j] / weights[i] / lambda_max;
      if (!std::isnan(judgments(i, j))) continue;
      const double flow = chain.flows(i, j) = chain.stationary[i] * chain.transitions(i, j);
      chain.outflow[i] += flow;
      chain.inflow[j] += flow;
      if (j < i && std::abs(flow - chain.flows(j, i)) > 1e-11 * flow) chain.balanced = false;
    }
  }
  return chain;
}

/// What to subtract from z.
Matrix<double> newton_step(const Chain& chain) {
  const std::size_t n = chain.stationary.size();
  Matrix<double> gradient(n, 1), fundamental(n, n), leaving(n, n), arriving = chain.flows;
  for (std::size_t i = 0; i < n; ++i) gradient(i, 0) = chain.outflow[i] - chain.inflow[i];
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      fundamental(i, j) = (i == j) - chain.transitions(i, j) + chain.stationary[j];
      const double net = (i == j ? chain.outflow[i] : 0) - chain.flows(i, j);
      leaving(i, j) = net / chain.stationary[i] - gradient(j, 0);
    }
    arriving(i, i) = -chain.inflow[i];
  }
  const Matrix<double> lagged = product(arriving, solve(fundamental, leaving));
  Matrix<double> hessian(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      hessian(i, j) = lagged(i, j) + lagged(j, i) - chain.flows(i, j) - chain.flows(j, i) -
                      gradient(i, 0) * gradient(j, 0);
    }
    // Adding a constant to z changes nothing, so the Hessian needs a little damping.
    const double traffic = chain.inflow[i] + chain.outflow[i];
    hessian(i, i) += traffic > 0 ? traffic * (1 + 1e-9) : 1;
  }
  return solve(hessian, gradient);
}

/// Takes as much of the step as does not raise lambda_max. Tells whether z moved.
bool descend(const Matrix<double>& judgments, const Matrix<double>& step, Trial& best) {
  double length = 0;
  for (const double change : step.values()) length += change * change;
  length = std::sqrt(length / double(step.rows()));
  if (!std::isfinite(length)) return false;
  for (double share = std::min(1.0, 2 / length); share * length > 1e-11; share /= 2) {
    std::vector<double> logs = best.logs;
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] -= share * step(i, 0);
    Trial trial = fill(judgments, std::move(logs));
    if (trial.right.value <= best.right.value * (1 + 1e-13)) {
      best = std::move(trial);
      return true;
    }
  }
  return false;
}

}  // namespace

Matrix<double> complete(Matrix<double> judgments) {
  if (unanswered_pairs(judgments) == 0) return judgments;
  if (const auto item = unreachable_item(judgments)) {
    throw InputError("no chain of answered pairs joins these two items",
                     {.row = 0, .column = item});
  }
  std::vector<double> logs = fit_logs(judgments);
  const auto [least, greatest] = std::ranges::minmax(logs);
  require(greatest - least <= std::log(max_ratio), "the judgments imply a ratio above 1e50");

  Trial best = fill(judgments, std::move(logs));
  constexpr int max_steps = 100;  // judgments on the scale of 1 to 9 take about five
  for (int done = 0; done < max_steps; ++done) {
    const Chain chain = as_chain(judgments, best);
    if (chain.balanced || !descend(judgments, newton_step(chain), best)) break;
  }
  return std::move(best.filled);
}

}  // namespace etalonic::ahp
