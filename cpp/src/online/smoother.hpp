#pragma once

#include <cstddef>

namespace etalonic::online {

/// The cubic smoothing spline through all results so far, read at the newest. That value is also
/// what a Kalman filter gives for a randomly walking slope, so a few numbers hold the whole past.
struct Smoother {
  double seen = 0;  ///< Results, counted up to 2.
  double gap = 0;   ///< Samples since the last of them.
  double level = 0, slope = 0;
  double level_variance = 1, covariance = 0, slope_variance = 0;

  /// The spline's penalty on its squared second derivative is width^4.
  double add(double result, double width) noexcept {
    const double wander = 1 / (width * width * width * width), span = gap;
    gap = 0;
    if (seen == 0) return seen = 1, level = result;
    if (seen == 1) {  // a straight line through both
      slope = (result - level) / span;
      covariance = 1 / span;
      slope_variance = 2 / (span * span) + wander * span / 3;
      return seen = 2, level = result;
    }
    level += span * slope;
    level_variance += span * (2 * covariance + span * (slope_variance + wander * span / 3));
    covariance += span * (slope_variance + wander * span / 2);
    slope_variance += wander * span;

    const double kept = 1 / (1 + level_variance), surprise = result - level;
    slope_variance -= covariance * covariance * kept;
    level_variance *= kept;
    covariance *= kept;
    slope += covariance * surprise;
    return level += level_variance * surprise;
  }
};

}  // namespace etalonic::online
