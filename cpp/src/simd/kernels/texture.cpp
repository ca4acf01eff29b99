#include "simd/texture.hpp"

#include "simd/tier_begin.hpp"

#include "simd/plane_lanes.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

Floats absolute(Floats values) noexcept { return Floats(Integers(values) & 0x7fffffff); }

/// The means of `count` terms over the places where a stencil that reaches `right` and `down` fits.
/// `add` takes the stencil's top left corner and adds its terms to the sums.
template <std::size_t count, class Add>
[[gnu::always_inline]] inline std::array<float, count> means(Plane plane, std::size_t right,
                                                             std::size_t down, Add add) noexcept {
  if (plane.columns() <= right || plane.rows() <= down) return {};
  const std::size_t columns = plane.columns() - right, rows = plane.rows() - down;
  Floats totals[count]{};
  // Each lane follows a column, so lanes past the edge are dropped once instead of in every row.
  for (std::size_t x = 0; x < columns; x += lanes<float>) {
    Floats sums[count]{};
    for (std::size_t y = 0; y < rows; ++y) add(&plane(y, x), sums);
    for (std::size_t i = 0; i < count; ++i) totals[i] += first_columns(sums[i], columns - x);
  }
  std::array<float, count> result;
  for (std::size_t i = 0; i < count; ++i) result[i] = sum(totals[i]) / float(columns * rows);
  return result;
}

template <bool with_sign>
[[gnu::always_inline]] inline void add_moments(Floats difference, Floats* sums) noexcept {
  const Floats size = absolute(difference);
  sums[0] += size;
  sums[1] = multiply_add(size, size, sums[1]);
  if constexpr (with_sign) sums[2] = multiply_add(difference, size, sums[2]);
}

Brightness brightness(Plane plane) noexcept {
  const auto add_value = [](const float* at, Floats* sums) { sums[0] += load(at); };
  const float mean = means<1>(plane, 0, 0, add_value)[0];
  const auto m = means<4>(plane, 0, 0, [=](const float* at, Floats* sums) {
    add_moments<true>(load(at) - mean, sums);
    sums[3] += load(at) > mean ? splat(1.0F) : Floats{};
  });
  return {mean, {m[0], m[1], m[2]}, m[3]};
}

void clamp(Plane plane, float low, float high) noexcept {
  for (std::size_t i = 0; i < plane.rows() * plane.stride(); i += lanes<float>) {
    store(plane.data() + i, min(max(load(plane.data() + i), splat(low)), splat(high)));
  }
}

/// Between the corners of a `right` by `down` rectangle: falling, and rising if it is a square.
template <bool both>
std::array<Moments, 2> slopes(Plane plane, std::size_t right, std::size_t down) noexcept {
  const std::size_t below = down * plane.stride();
  const auto m = means<4>(plane, right, down, [=](const float* at, Floats* sums) {
    add_moments<false>(load(at + below + right) - load(at), sums);
    if constexpr (both) add_moments<false>(load(at + below) - load(at + right), sums + 2);
  });
  return {Moments{m[0], m[1]}, Moments{m[2], m[3]}};
}

Moments bends(Plane plane, std::size_t right, std::size_t down) noexcept {
  const std::size_t step = down * plane.stride() + right;
  const auto m = means<3>(plane, 2 * right, 2 * down, [=](const float* at, Floats* sums) {
    const Floats centre = load(at + step);
    add_moments<true>((centre - load(at)) + (centre - load(at + 2 * step)), sums);
  });
  return {m[0], m[1], m[2]};
}

std::array<float, 5> ranks(Plane plane, std::size_t step) noexcept {
  const std::size_t below = step * plane.stride();
  return means<5>(plane, 2 * step, 2 * step, [=](const float* at, Floats* sums) {
    const Floats centre = load(at + below + step);
    Integers brighter{};
    for (const std::size_t offset : {step, below, below + 2 * step, 2 * below + step}) {
      brighter = load(at + offset) > centre ? brighter + 1 : brighter;
    }
    for (int rank = 0; rank < 5; ++rank) sums[rank] += brighter == rank ? splat(1.0F) : Floats{};
  });
}

Differences differences(Plane plane, std::size_t step) noexcept {
  const auto [falling, rising] = slopes<true>(plane, step, step);
  return {{slopes<false>(plane, step, 0)[0], slopes<false>(plane, 0, step)[0], falling, rising},
          {bends(plane, step, 0), bends(plane, 0, step)},
          ranks(plane, step)};
}

float roughness(Plane plane, std::size_t step) noexcept {
  return slopes<false>(plane, step, 0)[0].absolute + slopes<false>(plane, 0, step)[0].absolute;
}

}  // namespace

constinit const TextureKernels texture_kernels{brightness, clamp, differences, roughness};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
