#include "simd/sharpness.hpp"

#include "simd/tier_begin.hpp"

#include "simd/plane_lanes.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

struct Sorted {
  Floats low, middle, high;
};

[[gnu::always_inline]] inline Sorted sorted(Floats a, Floats b, Floats c) noexcept {
  const Floats low = min(a, b), high = max(a, b);
  return {min(low, c), max(low, min(high, c)), max(high, c)};
}

/// Replaces each pixel by the median of the 3x3 square whose top left corner it is.
/// Returns 0, or NaN if a pixel is not finite, which the medians alone would hide.
float take_medians(Plane plane) noexcept {
  Floats probe{};
  for (std::size_t x = 0; x < plane.columns(); x += lanes<float>) {
    Sorted top{}, centre{};
    for (std::size_t y = 0; y < plane.rows(); ++y) {
      const float* at = &plane(y, x);
      probe += load(at) * 0;
      const Sorted bottom = sorted(load(at), load(at + 1), load(at + 2));
      const Sorted candidates = sorted(max(max(top.low, centre.low), bottom.low),
                                       sorted(top.middle, centre.middle, bottom.middle).middle,
                                       min(min(top.high, centre.high), bottom.high));
      if (y >= 2) store(&plane(y - 2, x), candidates.middle);
      top = centre;
      centre = bottom;
    }
  }
  return sum(probe);
}

/// Weights the last five values that it was given by 1, 4, 6, 4, 1.
struct Binomial {
  Floats earlier[4]{};

  [[gnu::always_inline]] Floats next(Floats value) noexcept {
    for (Floats& before : earlier) {
      const Floats pair = value + before;
      before = value;
      value = pair;
    }
    return value;
  }
};

DetailSums detail(Plane plane) noexcept {
  const float probe = take_medians(plane);
  const std::size_t columns = plane.columns() - sharpness_reach;
  const Floats highest = splat(std::numeric_limits<float>::infinity());
  Floats energy{}, total{}, minimum = highest;
  for (std::size_t x = 0; x < columns; x += lanes<float>) {
    Binomial across, down;
    Floats slope_across{}, above{}, centre{}, squares{}, values{}, least = highest;
    for (std::size_t y = 0; y < plane.rows() - 2; ++y) {
      const float* at = &plane(y, x);
      const Floats smooth =
          (load(at + 1) + load(at + 5)) + 4 * (load(at + 2) + load(at + 4)) + 6 * load(at + 3);
      const Floats slope = (load(at + 6) - load(at)) + 4 * (load(at + 5) - load(at + 1)) +
                           5 * (load(at + 4) - load(at + 2));
      const Floats slope_down = down.next(smooth - above);
      if (y >= 6) {
        squares += slope_across * slope_across + slope_down * slope_down;
        const Floats value = load(&plane(y - 3, x + 3));
        values += value;
        least = min(least, value);
      }
      slope_across = across.next(slope);
      above = centre;
      centre = smooth;
    }
    energy += first_columns(squares, columns - x);
    total += first_columns(values, columns - x);
    minimum = min(minimum, first_columns(least, columns - x, highest));
  }
  constexpr float gain = 2 * 16 * 16;  // of the central difference and the two smoothings
  DetailSums sums{sum(energy) / (gain * gain) + probe, sum(total), minimum[0]};
  for (std::size_t i = 1; i < lanes<float>; ++i) sums.minimum = min(sums.minimum, minimum[i]);
  return sums;
}

}  // namespace

constinit const SharpnessKernels sharpness_kernels{detail};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
