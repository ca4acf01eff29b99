#include "ahp/repairs.hpp"

#include <algorithm>
#include <cmath>

#include "ahp/algebra.hpp"
#include "ahp/judgments.hpp"

namespace etalonic::ahp {
namespace {

struct Stray {
  double distance;
  std::size_t row, column;
};

std::vector<Stray> worst_first(const Matrix<double>& judgments, std::span<const double> weights) {
  std::vector<Stray> strays;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (std::size_t j = i + 1; j < weights.size(); ++j) {
      const double distance = std::abs(std::log(judgments(i, j) * weights[j] / weights[i]));
      // Rounded, so that ties, as among three items, fall alike on every processor.
      if (!std::isnan(distance)) strays.push_back({std::round(distance * 1e8), i, j});
    }
  }
  std::ranges::stable_sort(strays, std::greater{}, &Stray::distance);
  return strays;
}

/// Harker's weights: each unanswered pair is taken to agree with the weights being sought.
std::vector<double> implied_weights(Matrix<double> judgments) {
  for (std::size_t i = 0; i < judgments.rows(); ++i) {
    for (double& cell : judgments.row(i)) {
      if (!std::isnan(cell)) continue;
      cell = 0;
      judgments(i, i) += 1;
    }
  }
  return principal_eigenpair(judgments).vector;
}

}  // namespace

std::vector<Repair> find_repairs(const Matrix<double>& judgments, const Priorities& current,
                                 std::size_t count) {
  std::vector<Repair> repairs;
  if (count == 0 || current.consistency_ratio == 0) return repairs;
  for (const auto& [distance, i, j] : worst_first(judgments, current.weights)) {
    Matrix<double> changed = judgments;
    changed(i, j) = changed(j, i) = NAN;
    if (unreachable_item(changed)) continue;  // no other judgment bears on this one
    const std::vector<double> weights = implied_weights(changed);
    const double suggestion = std::clamp(weights[i] / weights[j], 1 / max_ratio, max_ratio);
    changed(i, j) = suggestion;
    const double ratio = priorities(changed, current.options).consistency_ratio;
    if (ratio < current.consistency_ratio) {
      repairs.push_back({i, j, judgments(i, j), suggestion, ratio});
    }
    if (--count == 0) break;
  }
  return repairs;
}

}  // namespace etalonic::ahp
