#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

namespace etalonic::simd {

/// One of something for each value type that the sweep's kernels read directly.
template <template <class> class Of>
using PerValueType = std::tuple<Of<std::uint8_t>, Of<std::uint16_t>, Of<float>, Of<double>>;

/// A small piece of a class, its columns adjacent.
template <class T>
struct Patch {
  const T* data;
  std::size_t rows;
  std::size_t columns;
  std::ptrdiff_t stride;

  const T* row(std::size_t index) const noexcept { return data + std::ptrdiff_t(index) * stride; }
};

}  // namespace etalonic::simd
