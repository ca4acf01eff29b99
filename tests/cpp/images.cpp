#include <cstdint>
#include <random>

#include "check.hpp"
#include "etalonic/iei/sharpness.hpp"
#include "etalonic/iei/tiles.hpp"

using namespace etalonic;

namespace {

Matrix<std::uint8_t> noise(std::size_t rows, std::size_t columns) {
  std::mt19937 random(1);
  Matrix<std::uint8_t> image(rows, columns);
  for (auto& sample : image.values()) sample = std::uint8_t(random());
  return image;
}

Matrix<float> ramp(float across, float down) {
  Matrix<float> image(300, 500);
  for (std::size_t y = 0; y < image.rows(); ++y) {
    for (std::size_t x = 0; x < image.columns(); ++x) {
      image(y, x) = across * float(x) + down * float(y) - 1000;
    }
  }
  return image;
}

}  // namespace

TEST(one_tile_is_encoded_as_in_its_image) {
  for (const std::size_t channels : {1U, 2U, 3U}) {
    for (const std::size_t width : {3U, 16U, 21U}) {
      const auto pixels = noise(400, 15 * width * channels);
      const ImageView image(pixels.view(), channels);
      const iei::TileEncoder encoder({.height = 10, .width = width, .channels = channels});
      const Matrix<double> all = encoder.encode_all(image, {.threads = 3});
      CHECK(all.rows() == 40 * 15 && all.columns() == encoder.feature_names().size());

      std::vector<std::byte> scratch(encoder.scratch_bytes() + 1, std::byte{0xff});
      std::vector<double> one(encoder.features());
      CHECK(encoder.encode(image.crop(14 * width, 390, width, 10), std::span(scratch).subspan(1),
                           one));
      for (std::size_t i = 0; i < one.size(); ++i) CHECK(one[i] == all(all.rows() - 1, i));
    }
  }
}

TEST(tiles_of_another_depth_are_refused) {
  const Matrix<std::uint16_t> deep(32, 32);
  CHECK_REFUSED("depth", iei::TileEncoder().encode_all(deep.view()));
}

TEST(a_ramp_has_the_square_of_its_slope_as_energy) {
  auto gentle = ramp(1, 0);
  const auto steep = ramp(3, 4);
  gentle(100, 100) = 60000;
  const ImageView frames[]{gentle.view(), steep.view(), gentle.view()};
  const iei::Focus found = iei::focus(iei::measure_detail(frames, {.threads = 3}));
  CHECK(found.best == 1 && found.distinct && !found.at_end);
  CHECK_NEAR(found.sharpness[0], 1, 1e-3);
  CHECK_NEAR(found.sharpness[1], 25, 1e-3);
}
