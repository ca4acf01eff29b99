#include "iei/sweep/field_scores.hpp"

#include <algorithm>

namespace etalonic::iei {
namespace {

struct Histograms {
  DistanceCounts own, neighbour;
};

/// `zeros` stands in for a histogram that no row fell into.
Histograms histograms_of(const MeasuredField& field, std::size_t owner, const Candidate& candidate,
                         std::vector<std::uint32_t>& zeros) {
  const std::size_t cut = candidate.centre_distance, rows = field.class_rows[owner];
  if (!candidate.has_room() || field.histograms.beyond_cut[candidate.own_probe] > rows / 2) {
    return {};
  }
  auto others = field.histograms.of(candidate.neighbour_probe, cut);
  if (others.empty()) {
    zeros.resize(cut);
    others = zeros;
  }
  return {{field.histograms.of(candidate.own_probe, cut), rows},
          {others, field.class_rows[candidate.neighbour]}};
}

std::vector<Ball> every_radius(Criterion criterion, const Histograms& histograms) {
  const auto& [own, neighbour] = histograms;
  std::vector<Ball> balls;
  std::size_t hits = own.at_distance[0], false_hits = neighbour.at_distance[0];
  for (std::uint32_t radius = 1; radius < own.at_distance.size(); ++radius) {
    hits += own.at_distance[radius];
    false_hits += neighbour.at_distance[radius];
    const double d1 = double(hits) / double(own.rows);
    const double beta = double(false_hits) / double(neighbour.rows);
    const bool same = radius > 1 && d1 == balls.back().d1 && beta == balls.back().beta;
    balls.push_back({radius, same ? balls.back().criterion : score(criterion, d1, beta), d1, beta});
  }
  return balls;
}

}  // namespace

void MeasuredField::score(MatrixView<std::uint32_t> radii, std::span<double> criteria,
                          std::span<double> compactnesses) const {
  std::vector<std::uint32_t> zeros;
  std::ranges::fill(criteria, 0);
  std::ranges::fill(compactnesses, 0);
  for (std::size_t owner = 0; owner < class_rows.size(); ++owner) {
    Ball ball;
    double compactness = 1;
    for (std::size_t level = 0; level < criteria.size(); ++level) {
      const Candidate& candidate = candidates(owner, level);
      if (level == 0 || candidate != candidates(owner, level - 1)) {
        const auto [own, neighbour] = histograms_of(*this, owner, candidate, zeros);
        ball = own.at_distance.empty() ? Ball{} : best_ball(criterion, own, neighbour);
        compactness = ball.compactness(candidate.centre_distance);
      }
      radii(owner, level) = ball.radius;
      criteria[level] += ball.criterion;
      compactnesses[level] += compactness;
    }
  }
  for (double& sum : criteria) sum /= double(class_rows.size());
  for (double& sum : compactnesses) sum /= double(class_rows.size());
}

std::vector<SweptClass> MeasuredField::describe(std::size_t level_index, double level) const {
  std::vector<SweptClass> classes(class_rows.size());
  std::vector<std::uint32_t> zeros;
  for (std::size_t owner = 0; owner < classes.size(); ++owner) {
    SweptClass& swept = classes[owner];
    const std::size_t rows = class_rows[owner];
    const auto ones = counts[owner].ones.row(counts_row);
    const std::uint32_t threshold = level_threshold(level, rows);
    const std::uint32_t customary = level_threshold(customary_level, rows);
    swept.reference.resize(ones.size());
    swept.frequencies.resize(ones.size());
    for (std::size_t column = 0; column < ones.size(); ++column) {
      swept.reference[column] = ones[column] > threshold;
      swept.frequencies[column] = double(ones[column]) / double(rows);
      if (swept.reference[column] != (ones[column] > customary)) swept.switched.push_back(column);
    }
    const Candidate& candidate = candidates(owner, level_index);
    const Histograms measured = histograms_of(*this, owner, candidate, zeros);
    swept.neighbour = candidate.neighbour;
    swept.centre_distance = candidate.centre_distance;
    swept.ball = best_ball(criterion, measured.own, measured.neighbour);
    if (swept.ball.radius) swept.by_radius = every_radius(criterion, measured);
  }
  return classes;
}

}  // namespace etalonic::iei
