// For kernels in which each lane walks down one column of a plane.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// Puts `other` in the lanes that lie past the last of `count` columns.
inline Floats first_columns(Floats values, std::size_t count, Floats other = Floats{}) noexcept {
  constexpr float numbers[]{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers) < float(count) ? values : other;
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
