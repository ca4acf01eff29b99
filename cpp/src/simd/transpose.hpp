// Transposes a square of vectors in registers.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// Alternates the lanes of the lower (or upper) halves of each 16 bytes of a and b.
template <bool upper, class V, std::size_t... lane>
inline V unpack(V a, V b, std::index_sequence<lane...>) noexcept {
  constexpr std::size_t group = 16 / sizeof(Lane<V>);
  return __builtin_shufflevector(a, b,
                                 (lane / group * group + lane % group / 2 + upper * group / 2 +
                                  lane % 2 * sizeof...(lane))...);
}

/// Alternates the even (or odd) runs of `run` lanes of a and b.
template <std::size_t run, bool odd, class V, std::size_t... lane>
inline V alternate(V a, V b, std::index_sequence<lane...>) noexcept {
  return __builtin_shufflevector(
      a, b, ((lane & run ? lane - run + sizeof...(lane) : lane) + odd * run)...);
}

template <std::size_t run, class V, std::size_t count>
[[gnu::always_inline]] inline void exchange_runs(V (&rows)[count]) noexcept {
  if constexpr (run < count) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < count; ++i) {
      if (i & run) continue;
      const V a = rows[i], b = rows[i + run];
      rows[i] = alternate<run, false>(a, b, std::make_index_sequence<count>{});
      rows[i + run] = alternate<run, true>(a, b, std::make_index_sequence<count>{});
    }
    exchange_runs<2 * run>(rows);
  }
}

template <class V, std::size_t count>
[[gnu::always_inline]] inline void transpose(V (&rows)[count]) noexcept {
  // Shuffles within 16 bytes are the cheap ones, so squares of that size are turned first.
  constexpr std::size_t group = 16 / sizeof(Lane<V>);
#pragma GCC unroll 2
  for (std::size_t round = 1; round < group; round *= 2) {
    V mixed[count];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < count; i += 2) {
      const std::size_t from = i / group * group + i % group / 2;
      const V a = rows[from], b = rows[from + group / 2];
      mixed[i] = unpack<false>(a, b, std::make_index_sequence<count>{});
      mixed[i + 1] = unpack<true>(a, b, std::make_index_sequence<count>{});
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < count; ++i) rows[i] = mixed[i];
  }
  exchange_runs<group>(rows);
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
