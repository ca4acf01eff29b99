#include "etalonic/ahp/assessment.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ahp/algebra.hpp"
#include "ahp/judgments.hpp"
#include "ahp/repairs.hpp"

namespace etalonic::ahp {
namespace {

constexpr double scale_error = 0.13;     // in a logarithm, from rounding to the scale of 1 to 9
constexpr double entropy_error = 2.066;  // Novitsky's, of a normal law, in standard deviations
constexpr double accuracy_classes[]{0.05, 0.1, 0.2, 0.5, 1, 1.5, 2.5, 4, 5, 6, 10, 15, 20, 25, 40};

/// The probability that |t| < sqrt(freedom) tan(angle), a finite series for whole degrees.
double student_coverage(double angle, std::size_t freedom) noexcept {
  const double cosine = std::cos(angle);
  const bool odd = freedom % 2;
  double series = 0, term = odd ? cosine : 1;
  for (std::size_t power = odd; power + 2 <= freedom; power += 2) {
    series += term;
    term *= cosine * cosine * double(power + 1) / double(power + 2);
  }
  series *= std::sin(angle);
  return odd ? (angle + series) * 2 / std::numbers::pi : series;
}

double student_95(std::size_t freedom) noexcept {
  double low = 0, high = std::numbers::pi / 2;
  while (high - low > 1e-12) {
    const double middle = (low + high) / 2;
    (student_coverage(middle, freedom) < 0.95 ? low : high) = middle;
  }
  return std::sqrt(double(freedom)) * std::tan(low);
}

double squared_residuals(const Matrix<double>& judgments, std::span<const double> logs) noexcept {
  double total = 0;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double residual = std::log(judgments(i, j)) - logs[i] + logs[j];
      if (!std::isnan(residual)) total += residual * residual;
    }
  }
  return total;
}

/// The variance times the pseudo-inverse of the Laplacian.
Matrix<double> log_covariance(const Matrix<double>& judgments, double variance) {
  const std::size_t n = judgments.rows();
  Matrix<double> centring(n, n, -variance / double(n));
  for (std::size_t i = 0; i < n; ++i) centring(i, i) += variance;
  return solve(grounded_laplacian(judgments), centring);
}

Competence competence(const Assessment& assessment, const std::vector<double>& logs) {
  const Matrix<double>& covariance = assessment.log_covariance;
  const std::size_t n = logs.size();
  std::vector<double> fitted = logs, pulls(n);
  exponentiate(fitted);
  for (std::size_t i = 0; i < n; ++i) {
    pulls[i] = std::inner_product(fitted.begin(), fitted.end(), covariance.row(i).begin(), 0.0);
  }
  const double mean_pull = std::inner_product(fitted.begin(), fitted.end(), pulls.begin(), 0.0);

  Competence result;
  const double quantile = student_95(assessment.redundancy);
  double log_squares = 0, relative_squares = 0, absolute_squares = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const double relative = std::sqrt(std::max(0.0, covariance(i, i) - 2 * pulls[i] + mean_pull));
    log_squares += covariance(i, i);
    relative_squares += relative * relative;
    absolute_squares += relative * relative * fitted[i] * fitted[i];
    // Taken on the odds, an interval stays between 0 and 1.
    const double weight = assessment.priorities.weights[i];
    const double error = relative / std::max(1 - fitted[i], 1e-7);  // below that, rounding rules
    const double odds_against = std::log((1 - weight) / weight);
    result.lower.push_back(1 / (1 + std::exp(odds_against + quantile * error)));
    result.upper.push_back(1 / (1 + std::exp(odds_against - quantile * error)));
  }
  const auto root_mean = [&](double squares) { return std::sqrt(squares / double(n)); };
  const auto [least, greatest] = std::ranges::minmax(logs);
  result.gradations = 1 + (greatest - least) / (2 * entropy_error * root_mean(log_squares));
  result.discriminating = result.gradations >= 3;
  result.relative_error = root_mean(relative_squares);
  const auto found =
      std::ranges::lower_bound(accuracy_classes, 100 * entropy_error * root_mean(absolute_squares));
  result.accuracy_class = found == std::end(accuracy_classes) ? INFINITY : *found;
  return result;
}

}  // namespace

Assessment assess(MatrixView<const double> judgments, const Options& options, std::size_t repairs) {
  const Matrix<double> reconciled = reconcile(judgments);
  const std::size_t n = reconciled.rows(), unanswered = unanswered_pairs(reconciled);
  Assessment result;
  result.completed = complete(reconciled);
  result.priorities = priorities_of(reconciled, result.completed, unanswered, options);
  result.consistent = result.priorities.consistency_ratio <= consistency_limit;
  result.repairs = find_repairs(reconciled, result.priorities, repairs);

  const std::vector<double> logs = fit_logs(reconciled);
  result.redundancy = n * (n - 1) / 2 - unanswered - (n - 1);
  if (result.redundancy > 0) {
    result.geometric_index = squared_residuals(reconciled, logs) / double(result.redundancy);
  }
  result.log_covariance =
      log_covariance(reconciled, std::max(result.geometric_index, scale_error * scale_error));
  if (result.redundancy > 0) result.competence = competence(result, logs);
  return result;
}

}  // namespace etalonic::ahp
