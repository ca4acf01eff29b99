// Vectors between float and double. Include it inside a tier's region.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

template <class To, class V>
inline auto converted(V values) noexcept {
  return __builtin_convertvector(values, VectorOf<To, sizeof(V) / sizeof(Lane<V>)>);
}

template <class Wide, class From>
inline Vector<Wide> load_wide(const From* from, std::size_t count) noexcept {
  if (count == lanes<Wide>) return converted<Wide>(load<From, lanes<Wide>>(from));
  if constexpr (std::is_same_v<Wide, From>) {
    return load_first(from, count);
  } else {
    return converted<Wide>(halves(load_first(from, count)).low);
  }
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
