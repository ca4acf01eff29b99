#include "etalonic/iei/criterion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "etalonic/error.hpp"

namespace etalonic::iei {
namespace {

double entropy(double p) noexcept {
  return p > 0 && p < 1 ? -p * std::log2(p) - (1 - p) * std::log2(1 - p) : 0;
}

/// Chords of the entropy on [0, 0.5]. It is concave, so they never exceed it.
class EntropyChords {
 public:
  EntropyChords() noexcept {
    for (std::size_t i = 0; i < knots_.size(); ++i) knots_[i] = entropy(double(i) / per_unit);
  }
  double operator()(double p) const noexcept {
    const double position = p * per_unit;
    const int i = int(position);
    return knots_[i] + (position - i) * (knots_[i + 1] - knots_[i]);
  }

 private:
  static constexpr int per_unit = 2048;
  std::array<double, per_unit / 2 + 2> knots_;
};

template <class Entropy>
double shannon(double d1, double beta, const Entropy& entropy_of) noexcept {
  const auto share = [](double part, double rest) { return part > 0 ? part / (part + rest) : 0; };
  return 1 - (entropy_of(share(1 - d1, 1 - beta)) + entropy_of(share(beta, d1))) / 2;
}

struct Contender {
  std::uint32_t radius, hits, false_hits;
  float estimate;
};

/// The working radii that admit a new own row, which are the only ones that can raise the score.
std::span<Contender> contenders(DistanceCounts own, DistanceCounts neighbour, Contender* out) {
  const std::uint32_t* hit = own.at_distance.data();
  const std::uint32_t* false_hit = neighbour.at_distance.data();
  const std::size_t cut = own.at_distance.size();
  const auto sum = [](const std::uint32_t* from, std::size_t count) {
    return std::accumulate(from, from + count, std::uint32_t{0});
  };

  constexpr std::size_t stride = 16;
  std::size_t radius = 1, hits = hit[0];
  for (; radius + stride <= cut; radius += stride) {
    const std::size_t further = hits + sum(hit + radius, stride);
    if (2 * further >= own.rows) break;
    hits = further;
  }
  for (; radius < cut && 2 * (hits + hit[radius]) < own.rows; ++radius) hits += hit[radius];

  std::size_t false_hits = sum(false_hit, radius), count = 0;
  for (std::size_t last_hits = 0; radius < cut && last_hits < own.rows; ++radius) {
    hits += hit[radius];
    false_hits += false_hit[radius];
    if (2 * false_hits >= neighbour.rows) break;
    out[count] = {std::uint32_t(radius), std::uint32_t(hits), std::uint32_t(false_hits), 0};
    count += hits > last_hits;
    last_hits = hits;
  }
  return {out, count};
}

}  // namespace

Criterion criterion_named(std::string_view name) {
  if (name == "shannon") return Criterion::shannon;
  if (name == "kullback") return Criterion::kullback;
  throw InputError("criterion must be 'shannon' or 'kullback', not '" + std::string(name) + "'");
}

double score(Criterion criterion, double d1, double beta) noexcept {
  if (criterion == Criterion::shannon) return shannon(d1, beta, entropy);
  const double x = d1 - beta;
  return x * std::log2((1.01 + x) / (1.01 - x)) / std::log2(201.0);
}

Ball best_ball(Criterion criterion, DistanceCounts own, DistanceCounts neighbour) {
  if (own.at_distance.size() < 2) return {};
  std::array<Contender, 1024> few;
  const std::size_t most = std::min(own.at_distance.size(), own.rows / 2 + 2);
  std::vector<Contender> many(most > few.size() ? most : 0);
  const auto radii = contenders(own, neighbour, many.empty() ? few.data() : many.data());

  // Logarithms are dear, so rank by a cheap figure and score only those near the top. Both figures
  // are within `slack` of something that rises and falls with the true score.
  static const EntropyChords chords;
  constexpr float slack = 5e-4F;
  const double per_own = 1 / double(own.rows), per_neighbour = 1 / double(neighbour.rows);
  float top = 0;
  for (Contender& each : radii) {
    const double d1 = each.hits * per_own, beta = each.false_hits * per_neighbour;
    each.estimate = float(criterion == Criterion::shannon ? shannon(d1, beta, chords) : d1 - beta);
    top = std::max(top, each.estimate);
  }
  Ball best;
  for (const Contender& each : radii) {
    if (each.estimate < top - slack) continue;
    const double d1 = each.hits / double(own.rows), beta = each.false_hits / double(neighbour.rows);
    const double value = score(criterion, d1, beta);
    if (best.radius == 0 || value > best.criterion + tie) best = {each.radius, value, d1, beta};
  }
  return best;
}

}  // namespace etalonic::iei
