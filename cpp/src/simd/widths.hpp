// Loads and stores at ragged ends, and between value widths. Include it inside a tier's region.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// A whole vector if `left` values allow it.
template <class T>
inline Vector<T> load_up_to(const T* from, std::size_t left) noexcept {
  return left >= lanes<T> ? load(from) : load_first(from, left);
}

template <class V>
inline void store_up_to(Lane<V>* to, V values, std::size_t left) noexcept {
  left >= sizeof values / sizeof *to ? store(to, values) : store_first(to, values, left);
}

/// Up to a vector of 32-bit lanes from 8- or 16-bit unsigned values.
template <class T>
inline Vector<std::int32_t> load_widened(const T* from, std::size_t left) noexcept {
  constexpr std::size_t count = lanes<std::int32_t>;
  using Narrow = VectorOf<T, count>;
  using Wide = Vector<std::int32_t>;
  Narrow values;
  if (left >= count) {
    values = load<T, count>(from);
  } else {
    const Vector<T> padded = load_first(from, left);
    std::memcpy(&values, &padded, sizeof values);
  }
  // GCC 12 turns the generic conversion into several steps, or into scalar code.
#if defined(ETALONIC_TIER_AVX512)
  if constexpr (sizeof(T) == 1)
    return Wide(_mm512_maskz_cvtepu8_epi32(0xffff, __m128i(values)));
  else
    return Wide(_mm512_maskz_cvtepu16_epi32(0xffff, __m256i(values)));
#elif defined(ETALONIC_TIER_AVX2)
  if constexpr (sizeof(T) == 1)
    return Wide(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(std::int64_t(values))));
  else
    return Wide(_mm256_cvtepu16_epi32(__m128i(values)));
#else
  return __builtin_convertvector(__builtin_convertvector(values, VectorOf<std::uint16_t, count>),
                                 Wide);
#endif
}

/// Stores each lane, which must be in [0, 255], as a byte.
inline void store_narrowed(std::uint8_t* to, Vector<std::int32_t> values) noexcept {
#if defined(ETALONIC_TIER_AVX2)
  const auto parts = halves(values);
  const __m128i shorts = _mm_packs_epi32(__m128i(parts.low), __m128i(parts.high));
  _mm_storeu_si64(to, _mm_packus_epi16(shorts, shorts));
#elif defined(__x86_64__) && defined(ETALONIC_TIER_BASELINE)
  const __m128i shorts = _mm_packs_epi32(__m128i(values), __m128i(values));
  _mm_storeu_si32(to, _mm_packus_epi16(shorts, shorts));
#else
  store(to, __builtin_convertvector(values, VectorOf<std::uint8_t, lanes<std::int32_t> >));
#endif
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
