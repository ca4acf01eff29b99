#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/image.hpp"

namespace etalonic::iei {

/// One frame, after a 3x3 median has removed its hot pixels. Colour counts as the channels' mean.
struct FrameDetail {
  double energy = 0;  ///< The mean squared gradient after 5x5 binomial smoothing.
  double mean = 0;
  double minimum = 0;
  std::size_t pixels = 0;
};

struct Focus {
  /// Each frame's energy, corrected for changes of exposure.
  std::vector<double> sharpness;
  std::size_t best = 0;
  bool at_end = false;    ///< The true focus may lie outside the series.
  bool distinct = false;  ///< The frames differ in sharpness by more than noise would make them.
};

/// Measures frames of at least 9x9 pixels. A long series can be measured a few frames at a time.
std::vector<FrameDetail> measure_detail(std::span<const ImageView> frames,
                                        const Execution& execution = {});

/// The sharpest of a series of two or more frames; the first one on a tie.
Focus focus(std::span<const FrameDetail> frames);

}  // namespace etalonic::iei
