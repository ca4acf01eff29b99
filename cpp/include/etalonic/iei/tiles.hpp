#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/image.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::iei {

/// The scale of an image's grey levels.
enum class PixelDepth { uint8, uint16, floating };

struct TileSettings {
  std::size_t height = 32;
  std::size_t width = 32;
  std::size_t channels = 1;
  /// Integer pixels of another depth are refused. Floating-point ones are taken to be on its scale.
  PixelDepth depth = PixelDepth::uint8;
  /// Leaves out the features that tell which way a texture runs.
  bool ignore_rotation = false;

  bool operator==(const TileSettings&) const = default;
};

/// Describes a tile of an image by its brightness, texture and colour.
/// Saved models depend on the order and the meaning of the features.
class TileEncoder {
 public:
  static constexpr std::size_t min_side = 3, max_side = 4096;

  explicit TileEncoder(TileSettings settings = {});

  const TileSettings& settings() const noexcept { return settings_; }
  std::size_t features() const noexcept;
  std::vector<std::string> feature_names() const;
  std::size_t scratch_bytes() const noexcept;

  /// Whether the image has the channels and the depth of the settings.
  bool accepts(const ImageView& image) const noexcept;

  /// Encodes one tile of the settings' size and channels, without allocating.
  /// Returns false if a pixel is NaN, infinite or too large to square in single precision.
  [[nodiscard]] bool encode(const ImageView& tile, std::span<std::byte> scratch,
                            std::span<double> features) const noexcept;

  /// A row of features for each whole tile of the image, left to right and then downward.
  /// A stack of tiles is an image one tile wide.
  Matrix<double> encode_all(const ImageView& image, const Execution& execution = {}) const;

 private:
  TileSettings settings_;
};

}  // namespace etalonic::iei
