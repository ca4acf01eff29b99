// The vector type of the tier being compiled, and what its operators do not cover.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t vector_bytes = ETALONIC_VECTOR_BYTES;

template <class T, std::size_t count>
using VectorOf [[gnu::vector_size(count * sizeof(T))]] = T;

template <class T>
constexpr std::size_t lanes = vector_bytes / sizeof(T);

template <class T>
using Vector = VectorOf<T, lanes<T>>;

using Floats = Vector<float>;
using Doubles = Vector<double>;
using Integers = Vector<std::int32_t>;
using Words = Vector<std::uint32_t>;
using Bytes = Vector<std::uint8_t>;

template <class V>
using Lane = std::remove_cvref_t<decltype(std::declval<V>()[0])>;

template <class T>
inline Vector<T> splat(T value) noexcept {
  return value - Vector<T>{};  // unlike adding zero, subtracting it compiles to nothing
}

template <class T, std::size_t count = lanes<T>>
inline VectorOf<T, count> load(const T* from) noexcept {
  VectorOf<T, count> values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class V>
inline void store(Lane<V>* to, V values) noexcept {
  // A typed store, unlike memcpy, lets the compiler keep other types' values in registers.
  using Unaligned [[gnu::aligned(1)]] = V;
  *reinterpret_cast<Unaligned*>(to) = values;
}

/// Reads only the first `count` values, at most a vector's worth. The other lanes are 0.
template <class T>
inline Vector<T> load_first(const T* from, std::size_t count) noexcept {
#if defined(ETALONIC_TIER_AVX512)
  return Vector<T>(_mm512_maskz_loadu_epi8(_bzhi_u64(~0ULL, unsigned(count * sizeof(T))), from));
#else
#if defined(ETALONIC_TIER_AVX2)
  if constexpr (sizeof(T) >= 4) {
    const auto wanted = Vector<int>{0, 1, 2, 3, 4, 5, 6, 7} < int(count * sizeof(T) / 4);
    return Vector<T>(_mm256_maskload_epi32(reinterpret_cast<const int*>(from), __m256i(wanted)));
  }
#endif
  if (count == lanes<T>) return load(from);
  Vector<T> values{};
  if constexpr (lanes<T> <= 8) {  // a call to memcpy would take longer
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane + 1 < lanes<T>; ++lane) {
      values[lane] = lane < count ? from[lane] : 0;
    }
  } else {
    std::memcpy(&values, from, count * sizeof(T));
  }
  return values;
#endif
}

template <class V>
inline void store_first(Lane<V>* to, V values, std::size_t count) noexcept {
#if defined(ETALONIC_TIER_AVX512)
  if constexpr (sizeof values == vector_bytes) {
    return _mm512_mask_storeu_epi8(to, _bzhi_u64(~0ULL, unsigned(count * sizeof *to)),
                                   __m512i(values));
  }
#endif
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < sizeof values / sizeof *to; ++lane) {
    if (lane < count) to[lane] = values[lane];
  }
}

template <class V>
inline V min(V a, V b) noexcept {
  return a < b ? a : b;
}

template <class V>
inline V max(V a, V b) noexcept {
  return a > b ? a : b;
}

/// a * b + c, fused where the tier can, so the last bit may differ between tiers.
template <class V>
inline V multiply_add(V a, V b, V c) noexcept {
  [[maybe_unused]] constexpr bool single = std::is_same_v<Lane<V>, float>;
#if defined(ETALONIC_TIER_AVX512)
  if constexpr (single)
    return _mm512_fmadd_ps(a, b, c);
  else
    return _mm512_fmadd_pd(a, b, c);
#elif defined(ETALONIC_TIER_AVX2)
  if constexpr (single)
    return _mm256_fmadd_ps(a, b, c);
  else
    return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  if constexpr (single)
    return vfmaq_f32(c, a, b);
  else
    return vfmaq_f64(c, a, b);
#else
  return a * b + c;
#endif
}

/// The lower and the upper half of a vector.
template <class V>
inline auto halves(V values) noexcept {
  struct {
    VectorOf<Lane<V>, sizeof(V) / sizeof(Lane<V>) / 2> low, high;
  } parts;
  std::memcpy(&parts, &values, sizeof values);
  return parts;
}

template <class V>
inline Lane<V> sum(V values) noexcept {
  // The last steps are spelt out because GCC would choose a slow horizontal instruction.
  if constexpr (sizeof values == 2 * sizeof(Lane<V>)) {
    return (values + __builtin_shufflevector(values, values, 1, 1))[0];
  } else if constexpr (sizeof values == 16 && sizeof(Lane<V>) == 4) {
    values += __builtin_shufflevector(values, values, 2, 3, 2, 3);
    return (values + __builtin_shufflevector(values, values, 1, 1, 3, 3))[0];
  } else {
    const auto parts = halves(values);
    return sum(parts.low + parts.high);
  }
}

template <class V>
inline Lane<V> greatest(V values) noexcept {
  if constexpr (sizeof values == 2 * sizeof(Lane<V>)) {
    return max(values[0], values[1]);
  } else {
    const auto parts = halves(values);
    return greatest(max(parts.low, parts.high));
  }
}

/// Bit i tells whether a[i] <= b[i]; false for NaN. For lanes of uint8, int32, float or double.
template <class V>
inline std::uint64_t at_most_bits(V a, V b) noexcept {
  using T = Lane<V>;
  static_assert(std::is_floating_point_v<T> || std::is_same_v<T, std::uint8_t> ||
                std::is_same_v<T, std::int32_t>);
#if defined(ETALONIC_TIER_AVX512)
  if constexpr (std::is_same_v<T, float>)
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
  else if constexpr (sizeof(T) == 8)
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
  else if constexpr (sizeof(T) == 4)
    return _mm512_cmple_epi32_mask(__m512i(a), __m512i(b));
  else
    return _mm512_cmple_epu8_mask(__m512i(a), __m512i(b));
#elif defined(ETALONIC_TIER_AVX2)
  if constexpr (sizeof(T) == 8)
    return unsigned(_mm256_movemask_pd(__m256d(a <= b)));
  else if constexpr (sizeof(T) == 4)
    return unsigned(_mm256_movemask_ps(__m256(a <= b)));
  else
    return unsigned(_mm256_movemask_epi8(__m256i(a <= b)));
#elif defined(__x86_64__)
  if constexpr (sizeof(T) == 8)
    return unsigned(_mm_movemask_pd(__m128d(a <= b)));
  else if constexpr (sizeof(T) == 4)
    return unsigned(_mm_movemask_ps(__m128(a <= b)));
  else
    return unsigned(_mm_movemask_epi8(__m128i(a <= b)));
#else
  const auto holds = a <= b;
  if constexpr (sizeof(T) == 1) {
    constexpr Vector<T> weights{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const auto parts = halves(Vector<T>(holds) & weights);
    return vaddv_u8(parts.low) | std::uint64_t{vaddv_u8(parts.high)} << 8;
  } else {
    std::uint64_t bits = 0;
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) bits |= holds[lane] & (1 << lane);
    return bits;
  }
#endif
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
