#pragma once

#include <cstddef>

#include "simd/dispatch.hpp"

namespace etalonic::simd {

template <class T>
struct Screening {
  /// Whether every value is between its own bounds, ends included. NaN is not.
  bool (*within)(const T* values, const T* low, const T* high, std::size_t count) noexcept;
  /// Whether every value is finite, or else NaN where that is allowed.
  bool (*usable)(const T* values, std::size_t count, bool allow_nan) noexcept;
};

struct ScreeningKernels {
  Screening<float> floats;
  Screening<double> doubles;
};

ETALONIC_DECLARE_KERNELS(ScreeningKernels, screening_kernels)

template <class T>
const Screening<T>& screening() {
  if constexpr (sizeof(T) == sizeof(float)) {
    return screening_kernels().floats;
  } else {
    return screening_kernels().doubles;
  }
}

}  // namespace etalonic::simd
