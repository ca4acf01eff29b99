#include "etalonic/iei/criterion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "etalonic/names.hpp"
#include "simd/radius_search.hpp"

namespace etalonic::iei {
namespace {

double entropy(double p) noexcept {
  return p > 0 && p < 1 ? -p * std::log2(p) - (1 - p) * std::log2(1 - p) : 0;
}

/// An answer that is never given tells nothing, like a fair coin.
double share(double part, double rest) noexcept {
  return part + rest > 0 ? part / (part + rest) : 0.5;
}

}  // namespace

Criterion criterion_named(std::string_view name) {
  constexpr std::string_view names[]{"shannon", "kullback"};
  return named<Criterion>(names, name, "criterion");
}

double score(Criterion criterion, double d1, double beta) noexcept {
  if (criterion == Criterion::shannon) {
    return 1 - (entropy(share(1 - d1, 1 - beta)) + entropy(share(beta, d1))) / 2;
  }
  const double x = d1 - beta;
  return x * std::log2((1.01 + x) / (1.01 - x)) / std::log2(201.0);
}

Ball best_ball(Criterion criterion, DistanceCounts own, DistanceCounts neighbour) {
  if (own.at_distance.size() < 2) return {};
  std::array<simd::Contender, 1024> few;
  const std::size_t most = std::min(own.at_distance.size(), own.rows / 2 + 2);
  std::vector<simd::Contender> many(most > few.size() ? most : 0);
  simd::Contender* contenders = many.empty() ? few.data() : many.data();
  const std::size_t count =
      simd::radius_search_kernels().shortlist(criterion, own, neighbour, contenders);
  Ball best;
  for (const simd::Contender& each : std::span(contenders, count)) {
    const double d1 = each.hits / double(own.rows), beta = each.false_hits / double(neighbour.rows);
    const double value = score(criterion, d1, beta);
    if (best.radius == 0 || value > best.criterion + tie) best = {each.radius, value, d1, beta};
  }
  return best;
}

}  // namespace etalonic::iei
