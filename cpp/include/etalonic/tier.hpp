#pragma once

#include <string_view>
#include <vector>

namespace etalonic {

/// An instruction set that the kernels are compiled for. On aarch64 the baseline is NEON.
enum class Tier { baseline, avx2, avx512 };

std::string_view name(Tier tier) noexcept;

/// The tiers that this processor runs, slowest first.
std::vector<Tier> supported_tiers();

/// The fastest supported tier, unless ETALONIC_SIMD or use_tier names another.
/// Throws InputError when ETALONIC_SIMD names a tier that this processor lacks.
Tier active_tier();

/// Switches the whole process to a supported tier. Call it while no other thread is in the library.
void use_tier(std::string_view tier_name);

}  // namespace etalonic
