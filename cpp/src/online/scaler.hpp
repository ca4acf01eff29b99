#pragma once

#include <algorithm>
#include <cmath>

namespace etalonic::online {

/// Larger readings count as infinite. Below it, nothing that learning computes can overflow.
inline constexpr double largest_reading = 1e100;
/// Deviations beyond this many scales are outliers.
inline constexpr double outlier = 8;

struct Moments {
  double count = 0, mean = 0, variance = 0;

  void add(double reading, double most) noexcept {
    count = std::min(count + 1, most);
    const double share = 1 / count, deviation = reading - mean;
    mean += share * deviation;
    variance = (1 - share) * (variance + share * deviation * deviation);
  }
};

/// The running mean and scale of one column. A spike barely moves them, a stuck sensor not at all,
/// and they catch up quickly with a lasting change.
struct Scaler {
  Moments all{};
  double scale = 0;  ///< 0 until the column has varied.
  Moments block{};   ///< Of the latest readings, while `all` is young.
  double last = 0;
  double repeats = 0, outliers = 0;  ///< In a row.

  double scaled(double reading) const noexcept {
    return scale != 0 ? (reading - all.mean) / scale : 0;
  }

  void add(double reading) noexcept {
    constexpr double window = 5000, block_length = 400, stuck = 30, spike = 2;
    const double limit = scale > 0 && all.count > 8 ? outlier * scale : HUGE_VAL;
    const bool far = std::abs(reading - all.mean) > limit;
    repeats = reading == last ? repeats + 1 : 0;
    last = reading;
    if (repeats > stuck && !far) return;

    outliers = far ? outliers + 1 : 0;
    if (outliers > spike) all.count = std::min(all.count, 16.0);
    const double admitted = far ? all.mean + std::copysign(limit, reading - all.mean) : reading;
    all.add(admitted, window);

    if (all.count < window) block.add(admitted, block_length);
    if (block.count == block_length) {
      if (block.variance < 1e-3 * all.variance) all = block;  // a burst is over
      block = {};
    }
    scale = all.variance > 1 / (largest_reading * largest_reading) ? std::sqrt(all.variance) : 0;
  }
};

}  // namespace etalonic::online
