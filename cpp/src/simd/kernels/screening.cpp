#include "simd/screening.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

template <class T>
constexpr std::uint64_t every_lane = (std::uint64_t{1} << lanes<T>)-1;

template <class T>
bool within(const T* values, const T* low, const T* high, std::size_t count) noexcept {
  const auto inside = [&](auto read) {
    const Vector<T> value = read(values);
    return (at_most_bits(read(low), value) & at_most_bits(value, read(high))) == every_lane<T>;
  };
  if (count < lanes<T>) return inside([&](const T* from) { return load_first(from, count); });
  for (std::size_t i = 0; i + lanes<T> < count; i += lanes<T>) {
    if (!inside([&](const T* from) { return load(from + i); })) return false;
  }
  return inside([&](const T* from) { return load(from + count - lanes<T>); });  // it may overlap
}

/// Combines the values with `step`, in four chains so that none waits for the one before.
template <class T, auto step>
Vector<T> fold(const T* values, std::size_t count) noexcept {
  // A short first load aligns the others, so that none of them spans two cache lines.
  std::size_t i =
      std::min(count, -reinterpret_cast<std::uintptr_t>(values) % vector_bytes / sizeof(T));
  Vector<T> chains[4]{step(Vector<T>{}, load_first(values, i))};
  for (; i + 4 * lanes<T> <= count; i += 4 * lanes<T>) {
    for (std::size_t k = 0; k < 4; ++k)
      chains[k] = step(chains[k], load(values + i + k * lanes<T>));
  }
  for (; i + lanes<T> <= count; i += lanes<T>) chains[0] = step(chains[0], load(values + i));
  if (i < count) chains[1] = step(chains[1], load_first(values + i, count - i));
  return step(step(chains[0], chains[1]), step(chains[2], chains[3]));
}

/// Stays 0 while the values are finite, and is NaN ever after.
template <class V>
V add_times_zero(V total, V value) noexcept {
  return multiply_add(value, V{}, total);
}

/// Passes over NaN.
template <class V>
V largest_magnitude(V largest, V value) noexcept {
  return max(max(value, -value), largest);
}

template <class T>
bool usable(const T* values, std::size_t count, bool allow_nan) noexcept {
  const Vector<T> folded = allow_nan ? fold<T, largest_magnitude<Vector<T>>>(values, count)
                                     : fold<T, add_times_zero<Vector<T>>>(values, count);
  return at_most_bits(folded, splat(std::numeric_limits<T>::max())) == every_lane<T>;
}

}  // namespace

constinit const ScreeningKernels screening_kernels{{within<float>, usable<float>},
                                                   {within<double>, usable<double>}};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
