#include "etalonic/iei/tiles.hpp"

#include <algorithm>
#include <memory>

#include "etalonic/error.hpp"
#include "iei/tile_features.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

/// In mean absolute deviations. It keeps a hot pixel from outweighing the rest of its tile.
constexpr float outlier_limit = 5;

using Weights = std::array<float, ImageView::max_channels>;

std::size_t plane_stride(const TileSettings& settings) noexcept {
  return round_up(settings.width, simd::plane_padding);
}

/// Fills the plane with a mix of the tile's channels, pulls in its outliers, and describes it.
simd::Brightness prepare(const ImageView& tile, const Weights& weights,
                         simd::Plane plane) noexcept {
  const auto& kernels = simd::texture_kernels();
  simd::plane_kernels().mix(tile, weights.data(), simd::origin_of(tile), plane);
  const simd::Brightness raw = kernels.brightness(plane);
  if (!std::isfinite(raw.deviation.square)) return raw;
  const float reach = outlier_limit * raw.deviation.absolute;
  kernels.clamp(plane, raw.mean - reach, raw.mean + reach);
  return kernels.brightness(plane);
}

TileMeasures measure(const ImageView& tile, simd::Plane plane) noexcept {
  const auto& kernels = simd::texture_kernels();
  const double channels = double(tile.channels());
  TileMeasures measures;
  Weights weights;
  weights.fill(1);
  measures.brightness = prepare(tile, weights, plane);
  measures.mean = simd::origin_of(tile) + measures.brightness.mean / channels;
  for (std::size_t i = 0; i < tile_steps.size(); ++i) {
    measures.differences[i] = kernels.differences(plane, tile_steps[i]);
  }
  for (std::size_t channel = 0; channels > 1 && channel < tile.channels(); ++channel) {
    weights.fill(-1);
    weights[channel] += float(channels);
    const simd::Brightness tint = prepare(tile, weights, plane);
    measures.tints[channel] = {tint.mean / channels, tint.deviation.absolute / channels,
                               kernels.roughness(plane, 2) / (2 * channels)};
  }
  return measures;
}

}  // namespace

TileEncoder::TileEncoder(TileSettings settings) : settings_(settings) {
  const auto [shorter, longer] = std::minmax(settings.height, settings.width);
  require(shorter >= min_side && longer <= max_side, "a tile's sides must be 3 to 4096 pixels");
  require(settings.channels >= 1 && settings.channels <= ImageView::max_channels,
          "a tile must have 1 to 16 channels");
  active_tier();  // a bad ETALONIC_SIMD throws here, and not in encode
}

std::size_t TileEncoder::features() const noexcept {
  std::size_t count = 0;
  list_features({}, settings_.channels, settings_.ignore_rotation, [&](auto...) { ++count; });
  return count;
}

std::vector<std::string> TileEncoder::feature_names() const {
  std::vector<std::string> names;
  list_features({}, settings_.channels, settings_.ignore_rotation,
                [&](const std::string& name, std::size_t number, double) {
                  names.push_back(number ? name + '_' + std::to_string(number) : name);
                });
  return names;
}

std::size_t TileEncoder::scratch_bytes() const noexcept {
  const std::size_t values = settings_.height * plane_stride(settings_) + simd::plane_padding;
  return values * sizeof(float) + max_vector_bytes;
}

bool TileEncoder::accepts(const ImageView& image) const noexcept {
  const auto holds = [&]<class Sample>(Sample) {
    return std::holds_alternative<MatrixView<const Sample>>(image.samples());
  };
  return image.channels() == settings_.channels &&
         (!holds(std::uint8_t{}) || settings_.depth == PixelDepth::uint8) &&
         (!holds(std::uint16_t{}) || settings_.depth == PixelDepth::uint16);
}

bool TileEncoder::encode(const ImageView& tile, std::span<std::byte> scratch,
                         std::span<double> features) const noexcept {
  void* start = scratch.data();
  std::size_t room = scratch.size();
  auto* values = static_cast<float*>(std::align(max_vector_bytes, 1, start, room));
  const TileMeasures measures =
      measure(tile, {values, settings_.height, settings_.width, plane_stride(settings_)});
  double* next = features.data();
  double total = 0;
  list_features(measures, settings_.channels, settings_.ignore_rotation,
                [&](const char*, std::size_t, double value) { total += * next++ = value; });
  return std::isfinite(total);
}

Matrix<double> TileEncoder::encode_all(const ImageView& image, const Execution& execution) const {
  require(accepts(image), "the image differs from the encoder in its channels or its depth");
  const std::size_t height = settings_.height, width = settings_.width;
  const std::size_t across = image.width() / width, count = across * (image.height() / height);
  Matrix<double> encoded(count, features());

  const std::size_t tile_samples = height * width * settings_.channels;
  const std::size_t per_task = divide_up(1 << 16, tile_samples), tasks = divide_up(count, per_task);
  const Execution sized = sized_for(3.0 * double(count * tile_samples), execution);
  std::vector<std::vector<std::byte>> scratch(worker_count(tasks, sized));
  parallel_for(tasks, sized, [&](const Task& task) {
    scratch[task.worker].resize(scratch_bytes());
    for (std::size_t i = task.index * per_task; i < std::min(count, (task.index + 1) * per_task);
         ++i) {
      const ImageView tile = image.crop(i % across * width, i / across * height, width, height);
      require(encode(tile, scratch[task.worker], encoded.row(i)),
              "a pixel is NaN, infinite or too large", {.item = i, .item_kind = "tile"});
    }
  });
  return encoded;
}

}  // namespace etalonic::iei
