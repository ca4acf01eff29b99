// The dot product. Include it inside a tier's region.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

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
  if (i < count) {
    odd = multiply_add(load_first(a + i, count - i), load_first(b + i, count - i), odd);
  }
  return sum(even + odd);
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
