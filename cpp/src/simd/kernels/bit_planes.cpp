#include "simd/bit_planes.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

void slice(std::uint8_t* steps, std::size_t rows, std::size_t columns,
           std::uint32_t* planes) noexcept {
  constexpr std::size_t piece = std::min<std::size_t>(vector_bytes, 32);
  const std::size_t padded = (columns + 31) / 32 * 32;
  for (std::size_t row = 0; row < rows; ++row, steps += stripe_columns) {
    if (padded > columns) std::memset(steps + columns, 255, padded - columns);
    for (std::size_t first = 0; first < padded; first += vector_bytes) {
      Bytes shifted = load(steps + first);
      for (std::size_t plane = step_bits; plane-- > 0; shifted += shifted) {
        const std::uint64_t top_bits = at_most_bits(splat<std::uint8_t>(128), shifted);
        for (std::size_t done = 0; done < vector_bytes && first + done < padded; done += piece) {
          const std::size_t column = first + done;
          const auto bits = std::uint32_t(top_bits >> done);
          std::uint32_t* word = planes + (column / 32 * step_bits + plane) * panel_rows + row;
          std::memcpy(reinterpret_cast<std::byte*>(word) + column % 32 / 8, &bits, piece / 8);
        }
      }
    }
  }
}

/// Extends "step <= limit" from the lower bits to one more bit of each.
inline Words at_most(Words in_lower_bits, Words step_bit, Words limit_bit) noexcept {
  const Words differ = step_bit ^ limit_bit;
  return in_lower_bits ^ (differ & (in_lower_bits ^ limit_bit));
}

void binarize(const std::uint32_t* planes, std::size_t size, std::size_t first_field,
              std::uint32_t* panels, std::size_t stride) noexcept {
  constexpr std::size_t low_bits = std::countr_zero(field_group);
  for (std::size_t i = 0; i < size; i += lanes<std::uint32_t>) {
    const std::uint32_t* from = planes + i / panel_rows * panel_rows * step_bits + i % panel_rows;
    Words earlier_group{}, this_group_or_earlier = ~Words{};
    for (std::size_t bit = low_bits; bit < step_bits; ++bit) {
      const Words step_bit = load(from + bit * panel_rows);
      const Words limit_bit = splat(-std::uint32_t(first_field >> bit & 1));
      earlier_group = at_most(earlier_group, step_bit, limit_bit);
      this_group_or_earlier = at_most(this_group_or_earlier, step_bit, limit_bit);
    }
    Words low[low_bits];
    for (std::size_t bit = 0; bit < low_bits; ++bit) low[bit] = load(from + bit * panel_rows);
#pragma GCC unroll 8
    for (std::size_t field = 0; field < field_group; ++field) {
      Words within = ~Words{};
      for (std::size_t bit = 0; bit < low_bits; ++bit) {
        within = field >> bit & 1 ? within | ~low[bit] : within & ~low[bit];
      }
      store(panels + field * stride + i, earlier_group | (this_group_or_earlier & within));
    }
  }
}

std::size_t mark_within(const std::uint32_t* distances, std::size_t count, std::uint32_t cut,
                        std::uint64_t* masks) noexcept {
  const Integers last = splat(std::int32_t(cut) - 1);
  std::size_t within = 0;
  for (std::size_t first = 0; first < count; first += 64) {
    std::uint64_t mask = 0;
    for (std::size_t i = 0; i < 64; i += lanes<std::int32_t>) {
      mask |= at_most_bits(Integers(load(distances + first + i)), last) << i;
    }
    if (count - first < 64) mask &= (std::uint64_t{1} << (count - first)) - 1;
    within += std::popcount(*masks++ = mask);
  }
  return within;
}

void tally(const std::uint32_t* distances, std::size_t count, const std::uint64_t* masks,
           std::uint32_t* bins) noexcept {
  for (std::size_t first = 0; first < count; first += 64, distances += 64) {
    std::uint64_t mask = *masks++;
    if (mask == ~std::uint64_t{0}) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < 64; ++i) ++bins[distances[i]];
      continue;
    }
    for (; mask; mask &= mask - 1) ++bins[distances[std::countr_zero(mask)]];
  }
}

}  // namespace

constinit const BitPlaneKernels bit_plane_kernels{slice, binarize, mark_within, tally};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
