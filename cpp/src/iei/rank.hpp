#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace etalonic::iei {

/// For `count` values, how many of the sorted, non-empty `limits` each exceeds; 0 for NaN.
/// The searches are free of branches and run side by side, which hides their waits for memory.
template <std::size_t count, class T>
[[gnu::always_inline]] inline void rank(std::span<const T> limits, const T* values,
                                        std::uint32_t* ranks) noexcept {
  const T* found[count];
  std::fill_n(found, count, limits.data());
  for (std::size_t left = limits.size(); left > 1; left -= left / 2) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
      const T* middle = found[i] + left / 2;
      found[i] = values[i] > *middle ? middle : found[i];
      asm("" : "+r"(found[i]));  // or the compiler brings the branch back
    }
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    ranks[i] = std::uint32_t(found[i] - limits.data()) + (values[i] > *found[i]);
  }
}

}  // namespace etalonic::iei
