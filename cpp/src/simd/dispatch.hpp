#pragma once

#include "etalonic/tier.hpp"

/// Declares a table of kernels that a file in kernels/ defines once per tier, and a function of
/// the same name that returns the active tier's table. The function throws as active_tier() does.
#ifdef __x86_64__
#define ETALONIC_DECLARE_KERNELS(Table, table)                 \
  namespace baseline {                                         \
  extern const Table table;                                    \
  }                                                            \
  namespace avx2 {                                             \
  extern const Table table;                                    \
  }                                                            \
  namespace avx512 {                                           \
  extern const Table table;                                    \
  }                                                            \
  inline const Table& table() {                                \
    const Tier tier = active_tier();                           \
    if (tier == Tier::avx512) return avx512::table;            \
    return tier == Tier::avx2 ? avx2::table : baseline::table; \
  }
#else
#define ETALONIC_DECLARE_KERNELS(Table, table) \
  namespace baseline {                         \
  extern const Table table;                    \
  }                                            \
  inline const Table& table() { return baseline::table; }
#endif
