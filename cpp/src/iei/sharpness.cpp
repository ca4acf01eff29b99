#include "etalonic/iei/sharpness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "etalonic/error.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"
#include "simd/sharpness.hpp"

namespace etalonic::iei {
namespace {

using simd::sharpness_reach;

// Blocks overlap by the filters' reach. One fits in the second-level cache.
constexpr std::size_t block_height = 128, block_width = 240;

struct Band {
  std::size_t frame, top;
  FrameDetail sums{.minimum = std::numeric_limits<double>::infinity()};
};

Location in_frame(std::size_t frame) { return {.item = frame, .item_kind = "frame"}; }

std::vector<Band> bands_of(std::span<const ImageView> frames) {
  std::vector<Band> bands;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const ImageView& image = frames[frame];
    require(std::min(image.height(), image.width()) > sharpness_reach,
            "sharpness needs at least 9x9 pixels", in_frame(frame));
    require(image.channels() <= ImageView::max_channels, "a frame must have 1 to 16 channels",
            in_frame(frame));
    for (std::size_t top = 0; top + sharpness_reach < image.height();
         top += block_height - sharpness_reach) {
      bands.push_back({frame, top});
    }
  }
  return bands;
}

void add(FrameDetail& sums, const FrameDetail& more) noexcept {
  sums = {sums.energy + more.energy, sums.mean + more.mean, std::min(sums.minimum, more.minimum),
          sums.pixels + more.pixels};
}

void measure(const ImageView& image, Band& band, float* scratch) {
  std::array<float, ImageView::max_channels> weights;
  weights.fill(1);
  const double origin = simd::origin_of(image), channels = double(image.channels());
  const std::size_t height = std::min(block_height, image.height() - band.top);
  for (std::size_t x = 0; x + sharpness_reach < image.width(); x += block_width - sharpness_reach) {
    const std::size_t width = std::min(block_width, image.width() - x);
    const simd::Plane plane(scratch, height, width, round_up(width, simd::plane_padding));
    simd::plane_kernels().mix(image.crop(x, band.top, width, height), weights.data(), origin,
                              plane);
    const simd::DetailSums block = simd::sharpness_kernels().detail(plane);
    require(std::isfinite(block.energy), "a pixel is NaN, infinite or too large",
            in_frame(band.frame));
    const std::size_t pixels = (height - sharpness_reach) * (width - sharpness_reach);
    add(band.sums,
        {block.energy / (channels * channels), block.total / channels + origin * double(pixels),
         block.minimum / channels + origin, pixels});
  }
}

/// Each frame's brightness over that of the median frame, or 1 where that says nothing of exposure.
std::vector<double> exposures(std::span<const FrameDetail> frames) {
  std::vector<double> means, ratios(frames.size(), 1);
  for (const FrameDetail& frame : frames) {
    if (frame.minimum < 0) return ratios;
    means.push_back(frame.mean);
  }
  const auto median = means.begin() + std::ptrdiff_t(means.size() / 2);
  std::ranges::nth_element(means, median);
  for (std::size_t i = 0; *median > 0 && i < frames.size(); ++i) {
    // Unbounded, the noise of black frames would win, whether they are few or the most.
    ratios[i] = std::clamp(frames[i].mean / *median, 0.5, 2.0);
  }
  return ratios;
}

}  // namespace

std::vector<FrameDetail> measure_detail(std::span<const ImageView> frames,
                                        const Execution& execution) {
  std::vector<Band> bands = bands_of(frames);
  double pixels = 0;
  for (const ImageView& frame : frames) pixels += double(frame.height() * frame.width());
  const Execution sized = sized_for(pixels, execution);
  std::vector<AlignedVector<float>> scratch(worker_count(bands.size(), sized));
  parallel_for(bands.size(), sized, [&](const Task& task) {
    Band& band = bands[task.index];
    scratch[task.worker].resize(block_height * block_width + simd::plane_padding);
    measure(frames[band.frame], band, scratch[task.worker].data());
  });

  std::vector<FrameDetail> details;
  for (const Band& band : bands) {
    band.top == 0 ? details.push_back(band.sums) : add(details.back(), band.sums);
  }
  for (FrameDetail& detail : details) {
    detail.energy /= double(detail.pixels);
    detail.mean /= double(detail.pixels);
  }
  return details;
}

Focus focus(std::span<const FrameDetail> frames) {
  require(frames.size() >= 2, "a focus series needs at least two frames");
  Focus found{exposures(frames)};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    found.sharpness[i] = frames[i].energy / (found.sharpness[i] * found.sharpness[i]);
  }
  found.best = std::size_t(std::ranges::max_element(found.sharpness) - found.sharpness.begin());
  found.at_end = found.best == 0 || found.best + 1 == frames.size();
  // In pure noise the energy has a relative deviation of about 4 / sqrt(pixels).
  const double chance = std::min(0.75, 0.02 + 25 / std::sqrt(double(frames[found.best].pixels)));
  found.distinct = std::ranges::min(found.sharpness) < (1 - chance) * found.sharpness[found.best];
  return found;
}

}  // namespace etalonic::iei
