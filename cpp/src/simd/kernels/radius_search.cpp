#include "simd/radius_search.hpp"

#include "simd/tier_begin.hpp"

#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t width = lanes<float>;

/// Twice the largest error of an estimate, with room to spare.
constexpr float slack = 1e-4F;

template <std::size_t step = 1>
inline Integers running_totals(Integers values) noexcept {
  if constexpr (step == width) {
    return values;
  } else {
    const Integers earlier = [&]<std::size_t... lane>(std::index_sequence<lane...>) {
      return __builtin_shufflevector(Integers{}, values, (width + lane - step)...);
    }(std::make_index_sequence<width>());
    return running_totals<2 * step>(values + earlier);
  }
}

/// x log2 x for x in [0, 1], to within 2e-5.
inline Floats x_log_x(Floats x) noexcept {
  const Floats exponent = __builtin_convertvector((Integers(x) >> 23) - 127, Floats);
  const Floats t = Floats((Integers(x) & 0x7fffff) | 0x3f800000) - 1;
  Floats series = splat(0.04526551F);
  for (const float c : {-0.19351039F, 0.41524096F, -0.70886388F, 1.44187978F}) {
    series = multiply_add(series, t, splat(c));
  }
  return x * multiply_add(series, t, exponent);
}

inline Floats minus_entropy(Floats p) noexcept { return x_log_x(p) + x_log_x(1 - p); }

/// Shannon's criterion, or for Kullback's the difference that it rises with.
inline Floats estimate(iei::Criterion criterion, Floats alpha, Floats beta) noexcept {
  if (criterion == iei::Criterion::kullback) return 1 - alpha - beta;
  return 1 +
         (minus_entropy(alpha / (1 + alpha - beta)) + minus_entropy(beta / (1 - alpha + beta))) *
             0.5F;
}

std::size_t shortlist(iei::Criterion criterion, iei::DistanceCounts own,
                      iei::DistanceCounts neighbour, Contender* out) noexcept {
  const std::size_t cut = own.at_distance.size();
  const auto own_rows = std::int32_t(own.rows);
  const std::int32_t least_hits = (own_rows + 1) / 2;
  const auto most_false_hits = std::int32_t((neighbour.rows - 1) / 2);
  const float per_own = 1 / float(own.rows), per_neighbour = 1 / float(neighbour.rows);
  std::int32_t hits_before = std::int32_t(own.at_distance[0]);
  std::int32_t false_hits_before = std::int32_t(neighbour.at_distance[0]);
  std::size_t count = 0;
  float top = 0;
  for (std::size_t first = 1; first < cut && false_hits_before <= most_false_hits; first += width) {
    const auto admitted = Integers(load_up_to(&own.at_distance[first], cut - first));
    const auto intruders = Integers(load_up_to(&neighbour.at_distance[first], cut - first));
    const Integers hits = running_totals(admitted) + hits_before;
    const Integers false_hits = running_totals(intruders) + false_hits_before;
    hits_before += sum(admitted);
    false_hits_before += sum(intruders);
    std::uint64_t wanted = (at_most_bits(splat(1), admitted) | (first == 1)) &
                           at_most_bits(splat(least_hits), hits) &
                           at_most_bits(false_hits, splat(most_false_hits));
    if (!wanted) continue;

    const Floats alpha = __builtin_convertvector(own_rows - hits, Floats) * per_own;
    const Floats beta = __builtin_convertvector(false_hits, Floats) * per_neighbour;
    const Integers working = (hits >= least_hits) & (false_hits <= most_false_hits);
    const Floats estimates = Floats(Integers(estimate(criterion, alpha, beta)) & working);
    top = max(top, greatest(estimates));
    for (wanted &= at_most_bits(splat(top - slack), estimates); wanted; wanted &= wanted - 1) {
      const int lane = std::countr_zero(wanted);
      out[count++] = {std::uint32_t(first + lane), std::uint32_t(hits[lane]),
                      std::uint32_t(false_hits[lane]), estimates[lane]};
    }
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    out[kept] = out[i];
    kept += out[i].estimate >= top - slack;
  }
  return kept;
}

}  // namespace

constinit const RadiusSearchKernels radius_search_kernels{shortlist};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
