#include "simd/planes.hpp"

#include "simd/tier_begin.hpp"

#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t width = lanes<float>;

template <class Sample>
float as_float(Sample sample, double origin) noexcept {
  if constexpr (std::is_same_v<Sample, double>) sample -= origin;
  return float(sample);
}

template <class Sample>
Floats load_floats(const Sample* from, double origin) noexcept {
  if constexpr (std::is_integral_v<Sample>) {
    return __builtin_convertvector(load_widened(from, width), Floats);
  } else {
    Floats values{};
    for (std::size_t lane = 0; lane < width; ++lane) values[lane] = as_float(from[lane], origin);
    return values;
  }
}

/// Lane i of the result is value 3 i + channel of the three vectors.
template <std::size_t channel, std::size_t... lane>
Floats every_third(Floats a, Floats b, Floats c, std::index_sequence<lane...>) noexcept {
  const Floats first = __builtin_shufflevector(a, b, (3 * lane + channel) % (2 * width)...);
  return __builtin_shufflevector(
      first, c, (3 * lane + channel < 2 * width ? lane : 3 * lane + channel - width)...);
}

template <class Sample>
void mix_row(const Sample* from, std::size_t channels, const float* weights, double origin,
             std::span<float> row) noexcept {
  std::size_t x = 0;
  if (channels == 1) {
    const float weight = weights[0];
    for (; x + width <= row.size(); x += width) {
      store(&row[x], load_floats(from + x, origin) * weight);
    }
  } else if (channels == 3) {
    constexpr auto all = std::make_index_sequence<width>();
    for (; x + width <= row.size(); x += width) {
      const Floats a = load_floats(from + 3 * x, origin);
      const Floats b = load_floats(from + 3 * x + width, origin);
      const Floats c = load_floats(from + 3 * x + 2 * width, origin);
      store(&row[x], every_third<0>(a, b, c, all) * weights[0] +
                         every_third<1>(a, b, c, all) * weights[1] +
                         every_third<2>(a, b, c, all) * weights[2]);
    }
  }
  for (; x < row.size(); ++x) {
    float total = 0;
    for (std::size_t k = 0; k < channels; ++k) {
      total += as_float(from[x * channels + k], origin) * weights[k];
    }
    row[x] = total;
  }
}

template <std::size_t type = 0>
void mix(const ImageView& image, const float* weights, double origin, Plane plane) noexcept {
  if (const auto* samples = std::get_if<type>(&image.samples())) {
    for (std::size_t y = 0; y < plane.rows(); ++y) {
      if (plane.stride() > plane.columns()) {
        std::fill_n(&plane(y, plane.stride() - plane_padding), plane_padding, 0.0F);
      }
      mix_row(&(*samples)(y, 0), image.channels(), weights, origin, plane.row(y));
    }
    std::fill_n(&plane(plane.rows(), 0), plane_padding, 0.0F);
  } else if constexpr (type + 1 < std::variant_size_v<ImageView::Samples>) {
    mix<type + 1>(image, weights, origin, plane);
  }
}

}  // namespace

constinit const PlaneKernels plane_kernels{mix<>};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
