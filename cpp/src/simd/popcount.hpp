// Counts set bits in each 32-bit lane. Include it inside a tier's region.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// Tiers without a lane popcount count per byte, and widen only when the total is read.
class BitCounter {
 public:
#if defined(ETALONIC_TIER_AVX512)
  /// How many vectors may be added before the total must be taken.
  static constexpr std::size_t capacity = std::size_t{1} << 26;

  void add(Words bits) noexcept { counts_ += Words(_mm512_popcnt_epi32(__m512i(bits))); }
  Words total() const noexcept { return counts_; }
#else
  static constexpr std::size_t capacity = 31;

  void add(Words bits) noexcept { counts_ += per_byte(bits); }
  Words total() const noexcept {
    const Words pairs = (counts_ & 0x00ff00ff) + (counts_ >> 8 & 0x00ff00ff);
    return (pairs & 0xffff) + (pairs >> 16);
  }

 private:
  static Words per_byte(Words bits) noexcept {
#if defined(ETALONIC_TIER_AVX2)
    constexpr Bytes table{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
                          0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return Words(_mm256_shuffle_epi8(__m256i(table), __m256i(bits & 0x0f0f0f0f))) +
           Words(_mm256_shuffle_epi8(__m256i(table), __m256i(bits >> 4 & 0x0f0f0f0f)));
#elif defined(__aarch64__)
    return Words(vcntq_u8(uint8x16_t(bits)));
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (bits + (bits >> 4)) & 0x0f0f0f0f;
#endif
  }
#endif

 private:
  Words counts_{};
};

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
