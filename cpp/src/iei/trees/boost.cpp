#include <algorithm>
#include <array>
#include <cmath>

#include "iei/trees/node_search.hpp"

namespace etalonic::iei::trees {
namespace {

/// How far each failed check lowers the log-odds of the base classes.
constexpr double step = 0.8;

/// The logistic model of a checklist. Rows differ only by side and distance, so it works on the
/// weight of each such group, numbered 2 * distance + (the row is of a base class).
class Odds {
 public:
  /// Refits the offset, and returns the loss in nats.
  double fit(std::span<const double> weights) {
    const std::size_t distances = weights.size() / 2;
    gradients.resize(weights.size());
    for (int round = 0; round < 50; ++round) {
      double gradient = 0, curvature = 1e-300, odds = std::exp(offset_);
      for (std::size_t d = 0; d < distances; ++d, odds *= fall_) {
        const double against = 1 / (1 + odds), chance = odds * against;
        gradients[2 * d] = -chance;
        gradients[2 * d + 1] = against;
        gradient += weights[2 * d + 1] * against - weights[2 * d] * chance;
        curvature += (weights[2 * d] + weights[2 * d + 1]) * chance * against;
      }
      if (std::abs(gradient) < 1e-3 * curvature) break;
      offset_ += std::clamp(gradient / curvature, -1.0, 1.0);
    }
    double loss = 0;
    for (std::size_t group = 0; group < weights.size(); ++group) {
      if (weights[group] > 0) loss -= weights[group] * std::log(std::abs(gradients[group ^ 1]));
    }
    return loss;
  }

  /// Rows that the list already gets right by a wide margin hardly move the search, and on clean
  /// data they are most rows. This zeroes the easiest groups of each side.
  void drop_easy_groups(std::span<const double> weights) {
    constexpr double negligible_share = 0.02;
    const std::size_t distances = weights.size() / 2;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto pull = [&](std::size_t group) {
        return weights[group] * std::abs(gradients[group]);
      };
      double spare = 0;
      for (std::size_t d = 0; d < distances; ++d) spare += negligible_share * pull(2 * d + side);
      for (std::size_t i = 0; i < distances; ++i) {
        const std::size_t group = side ? 2 * i + 1 : 2 * (distances - 1 - i);
        if ((spare -= pull(group)) < 0) break;
        gradients[group] = 0;
      }
    }
  }

  std::vector<double> gradients;

 private:
  const double fall_ = std::exp(-step);
  double offset_ = 0;
};

/// Gives each row that matters its slope in fixed point, and returns the value of one unit.
double slope_rows(std::span<const double> gradients, std::span<const double> group_weights,
                  std::span<const std::uint16_t> groups, std::span<const double> weights,
                  std::vector<simd::SlopedRow>& rows, simd::Slope& total) {
  double mass = 0;
  for (std::size_t group = 0; group < gradients.size(); ++group) {
    mass += group_weights[group] * std::abs(gradients[group]);
  }
  const double scale = 0x1p29 / mass;
  // Rounding before weighting makes a row of weight 2 count exactly as two rows.
  const auto rounded = [](double x) { return std::abs(x) < 1024 ? x : double(std::int64_t(x)); };
  std::array<std::array<double, 2>, 2 * Tree::max_checks + 2> slopes;
  for (std::size_t group = 0; group < gradients.size(); ++group) {
    const double gradient = gradients[group], size = std::abs(gradient);
    slopes[group] = {rounded(gradient * scale), rounded(size * (1 - size) * scale)};
  }
  rows.resize(groups.size());
  total = {0, 1};
  std::size_t kept = 0;
  for (std::uint32_t i = 0; i < groups.size(); ++i) {
    const auto [gradient, curvature] = slopes[groups[i]];
    const simd::Slope slope{std::int32_t(gradient * weights[i]),
                            std::int32_t(curvature * weights[i])};
    rows[kept] = {i, slope};
    kept += slope.gradient != 0;
    total.gradient += slope.gradient;
    total.curvature += slope.curvature;
  }
  rows.resize(kept);
  return 1 / scale;
}

}  // namespace

std::vector<Cut> boost_checklist(const CodedSample& coded, const std::vector<bool>& base,
                                 std::size_t max_checks, const Task& task) {
  const auto& kernels = simd::tree_search_kernels();
  const Sample& sample = coded.sample();
  std::vector<std::uint16_t> groups(sample.rows.size());
  for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = base[sample.runs[i]];
  std::vector<Cut> cuts;
  std::vector<double> group_weights;
  std::vector<simd::SlopedRow> rows;
  Odds odds;
  while (cuts.size() < max_checks) {
    task.checkpoint();
    group_weights.assign(2 * cuts.size() + 2, 0);
    for (std::size_t i = 0; i < groups.size(); ++i) group_weights[groups[i]] += sample.weights[i];
    const double loss = odds.fit(group_weights);
    if (!(loss > 1e-6)) break;
    odds.drop_easy_groups(group_weights);
    simd::Slope total;
    const double unit =
        slope_rows(odds.gradients, group_weights, groups, sample.weights, rows, total);

    // The worse the fit, the more a check can gain by chance, so the more is asked of it.
    const double one_row = coded.typical_weight();
    double best_gain = 0.08 * one_row * std::pow(loss / one_row, 0.7) / unit;
    std::optional<Cut> best;
    for (std::size_t panel = 0; panel < coded.panels().size(); ++panel) {
      simd::PanelCuts rated;
      kernels.rate_cuts(coded.panels()[panel], rows, total, float(step), rated);
      for (std::size_t i = 0; i < simd::panel_features; ++i) {
        if (!(rated.gains[i] > best_gain)) continue;
        best_gain = rated.gains[i];
        const std::int32_t cut = rated.cuts[i];
        best = {std::uint32_t(panel * simd::panel_features + i), std::uint8_t(cut / 4),
                bool(cut & 2), bool(cut & 1)};
      }
    }
    if (!best) break;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      groups[i] += 2 * best->fails(coded.code(i, best->feature));
    }
    cuts.push_back(coded.in_bins(*best));
  }
  return cuts;
}

}  // namespace etalonic::iei::trees
