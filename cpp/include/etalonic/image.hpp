#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "etalonic/matrix.hpp"

namespace etalonic {

/// An image in memory that the caller owns. Each row holds its pixels' channels side by side.
class ImageView {
 public:
  using Samples = std::variant<MatrixView<const std::uint8_t>, MatrixView<const std::uint16_t>,
                               MatrixView<const float>, MatrixView<const double>>;
  static constexpr std::size_t max_channels = 16;

  template <class Sample>
  ImageView(MatrixView<Sample> samples, std::size_t channels = 1) noexcept
      : samples_(MatrixView<const Sample>(samples)),
        height_(samples.rows()),
        width_(channels ? samples.columns() / channels : 0),
        channels_(channels) {}

  const Samples& samples() const noexcept { return samples_; }
  std::size_t height() const noexcept { return height_; }
  std::size_t width() const noexcept { return width_; }
  std::size_t channels() const noexcept { return channels_; }

  /// A rectangle that lies inside this image.
  ImageView crop(std::size_t x, std::size_t y, std::size_t width,
                 std::size_t height) const noexcept {
    const auto part = [&](auto all) {
      return ImageView(MatrixView(&all(y, x * channels_), height, width * channels_, all.stride()),
                       channels_);
    };
    return std::visit(part, samples_);
  }

 private:
  Samples samples_;
  std::size_t height_, width_, channels_;
};

}  // namespace etalonic
