#include "etalonic/tier.hpp"

#include <atomic>
#include <cstdlib>
#include <string>

#include "etalonic/error.hpp"

namespace etalonic {
namespace {

constexpr auto undecided = static_cast<Tier>(-1);
constinit std::atomic<Tier> active{undecided};

Tier supported_tier(std::string_view wanted, const std::string& asked_by) {
  std::string choices;
  for (const Tier tier : supported_tiers()) {
    if (name(tier) == wanted) return tier;
    choices.append(choices.empty() ? "" : ", ").append(name(tier));
  }
  throw InputError(asked_by + " is '" + std::string(wanted) + "'; this processor runs " + choices);
}

}  // namespace

std::string_view name(Tier tier) noexcept {
  if (tier == Tier::avx512) return "avx512";
  if (tier == Tier::avx2) return "avx2";
#ifdef __aarch64__
  return "neon";
#else
  return "baseline";
#endif
}

std::vector<Tier> supported_tiers() {
  std::vector<Tier> tiers{Tier::baseline};
#ifdef __x86_64__
  // These mirror the target lists in tier_begin.hpp.
  __builtin_cpu_init();
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))) {
    return tiers;
  }
  tiers.push_back(Tier::avx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vpopcntdq") &&
      __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vbmi2") &&
      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("gfni")) {
    tiers.push_back(Tier::avx512);
  }
#endif
  return tiers;
}

Tier active_tier() {
  Tier tier = active.load(std::memory_order_relaxed);
  if (tier == undecided) [[unlikely]] {
    const char* wanted = std::getenv("ETALONIC_SIMD");
    tier = wanted && *wanted ? supported_tier(wanted, "ETALONIC_SIMD") : supported_tiers().back();
    active = tier;
  }
  return tier;
}

void use_tier(std::string_view tier_name) { active = supported_tier(tier_name, "the tier"); }

}  // namespace etalonic
