#include "binding.hpp"
#include "etalonic/iei/sharpness.hpp"
#include "etalonic/iei/tiles.hpp"

namespace etalonic::bindings {
namespace {

/// An array of shape (height, width, channels) whose rows are each contiguous.
ImageView image_view(const py::array& array) {
  require(array.ndim() == 3, "expected an array of shape (height, width, channels)");
  const auto size = [&](int axis) { return std::size_t(array.shape(axis)); };
  const auto as = [&]<class Sample>(Sample) {
    const auto stride = std::size_t(array.strides(0)) / sizeof(Sample);
    const auto* samples = static_cast<const Sample*>(array.data());
    return ImageView(MatrixView(samples, size(0), size(1) * size(2), stride), size(2));
  };
  if (py::isinstance<py::array_t<std::uint8_t>>(array)) return as(std::uint8_t{});
  if (py::isinstance<py::array_t<std::uint16_t>>(array)) return as(std::uint16_t{});
  if (py::isinstance<py::array_t<float>>(array)) return as(float{});
  require(py::isinstance<py::array_t<double>>(array), "unsupported type of pixel");
  return as(double{});
}

}  // namespace

void bind_images(py::module_ module) {
  using iei::TileEncoder;
  py::class_<TileEncoder>(module, "TileEncoder")
      .def(py::init([](std::size_t height, std::size_t width, std::size_t channels,
                       const std::string& depth, bool ignore_rotation) {
             using enum iei::PixelDepth;
             const auto scale = depth == "uint8" ? uint8 : depth == "uint16" ? uint16 : floating;
             return TileEncoder({height, width, channels, scale, ignore_rotation});
           }),
           "height"_a, "width"_a, "channels"_a, "depth"_a, "ignore_rotation"_a)
      .def("feature_names", &TileEncoder::feature_names)
      .def(
          "encode_all",
          [](const TileEncoder& encoder, const py::array& pixels, int n_jobs) {
            const ImageView image = image_view(pixels);
            return to_array(
                without_gil([&] { return encoder.encode_all(image, execution(n_jobs)); }));
          },
          "pixels"_a, "n_jobs"_a);

  py::class_<iei::FrameDetail>(module, "FrameDetail");
  module.def(
      "measure_detail",
      [](const std::vector<py::array>& arrays, int n_jobs) {
        std::vector<ImageView> frames;
        for (const py::array& array : arrays) frames.push_back(image_view(array));
        return without_gil([&] { return iei::measure_detail(frames, execution(n_jobs)); });
      },
      "frames"_a, "n_jobs"_a);
  module.def(
      "focus",
      [](const std::vector<iei::FrameDetail>& frames) {
        const iei::Focus found = iei::focus(frames);
        return py::make_tuple(found.best, to_array(found.sharpness), found.at_end, found.distinct);
      },
      "frames"_a);
}

}  // namespace etalonic::bindings
