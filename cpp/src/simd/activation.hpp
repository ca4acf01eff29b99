// Exponentials, logarithms and the activations built on them, good to a few units in the last place
// of 1. NaN passes through. Include etalonic/nn/architecture.hpp before the tier's region.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr double ln_2 = 0.693147180559945309417, log2_e = 1 / ln_2;

template <class T>
using BitsOf = Vector<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;
template <class T>
constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
template <class T>
constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;
/// Adding this rounds a number to an integer and leaves that integer in the lowest bits.
template <class T>
constexpr T integer_shift = T(std::uint64_t{3} << (fraction_bits<T> - 1));

/// The coefficients of the numerator of a Pade approximant of 2^x. Without a denominator, they are
/// Taylor's.
template <std::size_t degree, std::size_t denominator_degree>
constexpr auto exp2_series = [] {
  std::array<double, degree + 1> terms{1};
  for (std::size_t k = 0; k < degree; ++k) {
    const auto divisor = double((k + 1) * (degree + denominator_degree - k));
    terms[k + 1] = terms[k] * ln_2 * double(degree - k) / divisor;
  }
  return terms;
}();

/// Every second term from `power` on. Two such chains halve the latency of one.
template <auto& series, std::size_t power, class V>
inline V alternate_terms(V square) noexcept {
  constexpr auto term = Lane<V>(series[power]);
  if constexpr (power + 2 >= series.size()) {
    return splat(term);
  } else {
    return multiply_add(alternate_terms<series, power + 2>(square), square, splat(term));
  }
}

template <auto& series, class V>
inline V polynomial(V x, V square) noexcept {
  return multiply_add(alternate_terms<series, 1>(square), x, alternate_terms<series, 0>(square));
}

/// Keeps x within +-limit. GCC would turn min() and max() of a constant into slower blends.
template <class V>
inline V clamped(V x, V limit) noexcept {
#if defined(ETALONIC_TIER_AVX2)
  if constexpr (sizeof(Lane<V>) == 4) {
    return _mm256_max_ps(-limit, _mm256_min_ps(limit, x));
  } else {
    return _mm256_max_pd(-limit, _mm256_min_pd(limit, x));
  }
#else
  return max(-limit, min(limit, x));
#endif
}

/// 2^x as power * 2^fraction, with the fraction from -1/2 to 1/2.
template <class V>
struct SplitPower {
  V power, fraction;
};

/// Powers beyond the normal numbers saturate, either at their ends or at zero and infinity.
template <class V>
inline SplitPower<V> split_exp2(V x) noexcept {
  using T = Lane<V>;
#ifdef ETALONIC_TIER_AVX512
  if constexpr (sizeof(T) == 4) {
    const V fraction = _mm512_maskz_reduce_ps(0xffff, x, _MM_FROUND_NO_EXC);
    return {_mm512_maskz_scalef_ps(0xffff, splat(T{1}), x - fraction), fraction};
  } else {
    const V fraction = _mm512_maskz_reduce_pd(0xff, x, _MM_FROUND_NO_EXC);
    return {_mm512_maskz_scalef_pd(0xff, splat(T{1}), x - fraction), fraction};
  }
#else
  constexpr T shift = integer_shift<T> + exponent_bias<T>;
  x = clamped(x, splat(T(exponent_bias<T> - 7)));
  const V shifted = x + shift;
  return {V(BitsOf<T>(shifted) << fraction_bits<T>), x - (shifted - shift)};
#endif
}

template <class V>
inline V exp(V x) noexcept {
  const auto [power, fraction] = split_exp2(x * Lane<V>(log2_e));
  return power *
         polynomial<exp2_series<sizeof(Lane<V>) == 4 ? 6 : 12, 0>>(fraction, fraction * fraction);
}

/// For positive normal numbers.
template <class V>
inline V log(V x) noexcept {
  using T = Lane<V>;
  using Bits = BitsOf<T>;
  // x = 2^n m with m between the roots of 1/2 and 2, and log m = 2 atanh((m - 1) / (m + 1)).
  const Bits biased = Bits(x * T(1.4142135623730951)) >> fraction_bits<T>;
  const V n = V(biased + Bits(splat(integer_shift<T>))) - (integer_shift<T> + exponent_bias<T>);
  const V m = x * V((2 * exponent_bias<T> - biased) << fraction_bits<T>);
  const V ratio = (m - 1) / (m + 1), square = ratio * ratio;
  V series{};
#pragma GCC unroll 10
  for (int power = sizeof(T) == 4 ? 9 : 19; power > 0; power -= 2) {
    series = multiply_add(series, square, splat(T(2) / T(power)));
  }
  return multiply_add(series, ratio, n * T(ln_2));
}

template <class V>
inline V square_root(V x) noexcept {
  constexpr bool single = sizeof(Lane<V>) == 4;
  // clang-format off
#if defined(ETALONIC_TIER_AVX512)
  // The unmasked forms trip a false warning in GCC 12.
  if constexpr (single) return _mm512_maskz_sqrt_ps(0xffff, x); else return _mm512_maskz_sqrt_pd(0xff, x);
#elif defined(ETALONIC_TIER_AVX2)
  if constexpr (single) return _mm256_sqrt_ps(x); else return _mm256_sqrt_pd(x);
#elif defined(__x86_64__)
  if constexpr (single) return _mm_sqrt_ps(x); else return _mm_sqrt_pd(x);
#else
  if constexpr (single) return vsqrtq_f32(x); else return vsqrtq_f64(x);
#endif
  // clang-format on
}

/// 1 / (1 + 2^x). There is a division anyway, so 2^fraction is taken as p(fraction) / p(-fraction),
/// which needs half the degree of a polynomial.
template <class V>
inline V falling_step(V x) noexcept {
  constexpr std::size_t degree = sizeof(Lane<V>) == 4 ? 3 : 6;
  const auto [power, fraction] = split_exp2(x);
  const V square = fraction * fraction;
  const V above = polynomial<exp2_series<degree, degree>>(fraction, square);
  const V below = polynomial<exp2_series<degree, degree>>(-fraction, square);
  return below / multiply_add(power, above, below);
}

template <class V>
inline V logistic(V x) noexcept {
  return falling_step(x * Lane<V>(-log2_e));
}

template <class V>
[[gnu::always_inline]] inline V activated(nn::Activation activation, V x) noexcept {
  using enum nn::Activation;
  if (activation == nn::Activation::logistic) return ETALONIC_TIER::logistic(x);
  if (activation == tanh) return 1 - 2 * falling_step(x * Lane<V>(2 * log2_e));
  if (activation == relu) return max(V{}, x);
  if (activation == threshold) return x >= 0 ? V{} + 1 : x < 0 ? V{} : x;
  return x;
}

/// An error carried back through a unit whose output was `y`.
template <class V>
[[gnu::always_inline]] inline V times_slope(nn::Activation activation, V y, V error) noexcept {
  using enum nn::Activation;
  if (activation == nn::Activation::logistic) return error * (y * (1 - y));
  if (activation == tanh) return error * (1 - y * y);
  if (activation == relu) return y > 0 ? error : V{};
  return activation == threshold ? V{} : error;
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
