// Loads and stores of a vector's first lanes for inner loops, where a call to memcpy is too slow.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

template <class T>
inline Vector<T> load_part(const T* from, std::size_t count) noexcept {
#ifdef ETALONIC_TIER_BASELINE
  if (count == lanes<T>) return load(from);
  if constexpr (lanes<T> == 2) {
    return Vector<T>{from[0], 0};
  } else {
    return Vector<T>{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
  }
#else
  return load_first(from, count);
#endif
}

template <class V>
inline void store_part(Lane<V>* to, V values, std::size_t count) noexcept {
#ifdef ETALONIC_TIER_AVX512
  store_first(to, values, count);
#else
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < lanes<Lane<V> >; ++lane) {
    if (lane < count) to[lane] = values[lane];
  }
#endif
}

template <class T>
inline T dot(const T* a, const T* b, std::size_t count) noexcept {
  constexpr std::size_t step = lanes<T>;
  Vector<T> even{}, odd{};
  std::size_t i = 0;
  for (; i + 2 * step <= count; i += 2 * step) {
    even = multiply_add(load(a + i), load(b + i), even);
    odd = multiply_add(load(a + i + step), load(b + i + step), odd);
  }
  if (i + step <= count) {
    even = multiply_add(load(a + i), load(b + i), even);
    i += step;
  }
  if (i < count) odd = multiply_add(load_part(a + i, count - i), load_part(b + i, count - i), odd);
  return sum(even + odd);
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
