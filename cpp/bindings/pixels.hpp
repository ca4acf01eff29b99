#pragma once

#include "binding.hpp"
#include "etalonic/image.hpp"

namespace etalonic::bindings {

/// An array of shape (height, width, channels) whose rows are each contiguous.
inline ImageView image_view(const py::array& array) {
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

}  // namespace etalonic::bindings
