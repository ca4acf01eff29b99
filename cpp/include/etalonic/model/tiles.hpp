#pragma once

#include <vector>

#include "etalonic/iei/tiles.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic {

/// The step that makes a model's inputs from the pixels of a tile.
struct Tiles {
  iei::TileEncoder encoder;
  /// Optional, with a row for each class: where its tiles' inputs lie. A tile is unknown when the
  /// root mean square of (input - centre) / scale exceeds the radius of the class that it won.
  Matrix<double> centres{};
  Matrix<double> scales{};
  std::vector<double> radii{};
};

}  // namespace etalonic
