#include "simd/references.hpp"

#include "simd/tier_begin.hpp"

#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t width = lanes<std::int32_t>;

/// Packs `ones >= wanted`, and returns the least count that passed: the same reference serves
/// every threshold below it.
inline std::uint32_t pack(std::span<const std::uint32_t> ones, std::uint32_t wanted,
                          std::uint64_t* reference) noexcept {
  Words least_excess = ~Words{};  // counts that fall short wrap round to large values
  const auto word = [&](const std::uint32_t* from, std::size_t left) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < left; i += width) {
      const Words excess = load_up_to(from + i, left - i) - wanted;
      least_excess = min(least_excess, excess);
      bits |= at_most_bits(Integers{}, Integers(excess)) << i;
    }
    return bits;
  };
  std::size_t first = 0;
  for (; first + 64 <= ones.size(); first += 64) *reference++ = word(&ones[first], 64);
  if (first < ones.size()) *reference = word(&ones[first], ones.size() - first);
  const std::uint32_t excess = ~greatest(~least_excess);
  return excess >> 31 ? ~0U : wanted + excess;
}

std::size_t pack_distinct(std::span<const std::uint32_t> ones,
                          std::span<const std::uint32_t> thresholds, std::uint64_t* references,
                          std::uint32_t* reference_of) noexcept {
  std::uint32_t count = 0, next_change = 0;
  for (const std::uint32_t threshold : thresholds) {
    if (threshold >= next_change) {
      next_change = pack(ones, threshold + 1, references + count++ * reference_words(ones.size()));
    }
    *reference_of++ = count - 1;
  }
  return count;
}

void distances_by_level(const std::uint64_t* references, std::size_t words,
                        const std::uint32_t* first_of, const std::uint32_t* second_of,
                        std::span<std::uint32_t> distances) noexcept {
  std::uint64_t distance = 0;
  for (std::size_t level = 0; level < distances.size(); ++level) {
    if (level == 0 ||
        first_of[level] + second_of[level] != first_of[level - 1] + second_of[level - 1]) {
      const std::uint64_t* first = references + first_of[level] * words;
      const std::uint64_t* second = references + second_of[level] * words;
      distance = 0;
      for (std::size_t i = 0; i < words; ++i) distance += std::popcount(first[i] ^ second[i]);
    }
    distances[level] = std::uint32_t(distance);
  }
}

}  // namespace

constinit const ReferenceKernels reference_kernels{pack_distinct, distances_by_level};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
