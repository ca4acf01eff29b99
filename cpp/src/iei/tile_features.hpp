// The features of a tile. Each goes to `emit(name, number, value)`, in their order, so that the
// names and the values come from one list.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "simd/texture.hpp"

namespace etalonic::iei {

inline constexpr std::array<std::size_t, 3> tile_steps{1, 2, 4};

/// A channel less the mean of all channels.
struct Tint {
  double mean = 0, contrast = 0, roughness = 0;
};

/// What the kernels measure. The planes hold sums over channels, which are exact.
struct TileMeasures {
  double mean = 0;
  simd::Brightness brightness;
  std::array<simd::Differences, tile_steps.size()> differences{};
  std::array<Tint, ImageView::max_channels> tints;
};

inline double ratio(double part, double whole) noexcept { return whole > 0 ? part / whole : 0; }

inline simd::Moments average(std::span<const simd::Moments> parts) noexcept {
  simd::Moments mean;
  for (const simd::Moments& part : parts) {
    mean.absolute += part.absolute / float(parts.size());
    mean.square += part.square / float(parts.size());
    mean.signed_square += part.signed_square / float(parts.size());
  }
  return mean;
}

/// 1 when all differences are of one size, and near 0 when a few stand out.
inline double evenness(simd::Moments moments) noexcept {
  return ratio(moments.absolute, std::sqrt(moments.square));
}

/// Positive for bright specks and lines, negative for dark ones.
inline double skew(simd::Moments moments) noexcept {
  return ratio(moments.signed_square, moments.square);
}

inline double lead(simd::Moments one, simd::Moments other) noexcept {
  return ratio(one.absolute - other.absolute, one.absolute + other.absolute);
}

template <class Emit>
void list_features(const TileMeasures& tile, std::size_t channels, bool ignore_rotation,
                   Emit emit) {
  const simd::Moments deviation = tile.brightness.deviation;
  emit("brightness", 0, tile.mean);
  emit("contrast", 0, deviation.absolute / double(channels));
  emit("evenness", 0, evenness(deviation));
  emit("skew", 0, skew(deviation));
  emit("bright_share", 0, tile.brightness.share_above);
  for (std::size_t i = 0; i < tile_steps.size(); ++i) {
    const std::size_t step = tile_steps[i];
    const auto& [slopes, bends, ranks] = tile.differences[i];
    const simd::Moments slope = average(slopes), bend = average(bends);
    const simd::Moments coarser =
        i + 1 < tile_steps.size() ? average(tile.differences[i + 1].slopes) : deviation;
    const double upright = lead(slopes[0], slopes[1]), leaning = lead(slopes[2], slopes[3]);
    emit("slope", step, slope.absolute / double(channels));
    emit("slope_evenness", step, evenness(slope));
    emit("fineness", step, ratio(slope.absolute, coarser.absolute));
    emit("bend", step, bend.absolute / double(channels));
    emit("bend_evenness", step, evenness(bend));
    emit("bend_skew", step, skew(bend));
    emit("jaggedness", step, ratio(bend.absolute, slope.absolute));
    emit("peaks", step, ranks[0]);
    emit("ridges", step, ranks[1]);
    emit("sides", step, ranks[2]);
    emit("valleys", step, ranks[3]);
    emit("pits", step, ranks[4]);
    emit("grain", step, std::sqrt(upright * upright + leaning * leaning));
    if (ignore_rotation) continue;
    emit("upright", step, upright);
    emit("leaning", step, leaning);
  }
  for (std::size_t channel = 0; channels > 1 && channel < channels; ++channel) {
    const Tint& tint = tile.tints[channel];
    emit("tint", channel + 1, tint.mean);
    emit("tint_share", channel + 1, ratio(tint.mean, std::abs(tile.mean) + std::abs(tint.mean)));
    emit("tint_contrast", channel + 1, tint.contrast);
    emit("tint_slope", channel + 1, tint.roughness);
  }
}

}  // namespace etalonic::iei
