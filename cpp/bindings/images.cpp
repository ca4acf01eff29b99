#include "binding.hpp"
#include "etalonic/iei/sharpness.hpp"
#include "etalonic/iei/tiles.hpp"
#include "pixels.hpp"

namespace etalonic::bindings {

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
