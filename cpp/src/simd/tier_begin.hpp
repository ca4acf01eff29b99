// Opens the region of a kernel file that is compiled for one tier; tier_end.hpp closes it.
// Include every other header first. Code in the region belongs in an unnamed namespace inside
// etalonic::simd::ETALONIC_TIER, so that no other tier can link to it. Give a lambda that takes or
// returns vectors a capture: GCC compiles the function-pointer form of one without for the
// baseline.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define ETALONIC_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define ETALONIC_TARGET(features) \
  ETALONIC_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#else
#define ETALONIC_TARGET(features) \
  ETALONIC_PRAGMA(GCC push_options) ETALONIC_PRAGMA(GCC target(features))
#endif

// clang-format off
#if defined(ETALONIC_TIER_AVX512)
#define ETALONIC_TIER avx512
#define ETALONIC_VECTOR_BYTES 64
ETALONIC_TARGET("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq,avx512bitalg,avx512vbmi,avx512vbmi2,gfni")
#elif defined(ETALONIC_TIER_AVX2)
#define ETALONIC_TIER avx2
#define ETALONIC_VECTOR_BYTES 32
ETALONIC_TARGET("avx2,fma,bmi,bmi2,popcnt")
#else
#define ETALONIC_TIER baseline
#define ETALONIC_VECTOR_BYTES 16
#endif
// clang-format on

#include "simd/vector.hpp"
