// One sample through a perceptron, with a unit in each lane: built for latency.
#pragma once

#include <cstddef>
#include <tuple>

#include "etalonic/nn/architecture.hpp"
#include "simd/dense.hpp"

namespace etalonic::simd {

/// The inputs and then each layer's outputs, every one of them padded.
template <class T>
std::size_t row_value_count(const nn::Architecture& architecture) noexcept {
  std::size_t count = padded<T>(architecture.inputs());
  for (const nn::Layer& layer : architecture.layers()) count += padded<T>(layer.units);
  return count;
}

template <class T>
struct RowOps {
  /// Fills `values`, which starts with the inputs, and returns where the outputs are.
  const T* (*forward)(const nn::Architecture&, const T* weights, T* values) noexcept;
  /// Differentiates an output of that pass. `errors` is scratch memory the size of `values`.
  void (*jacobian)(const nn::Architecture&, const T* weights, const T* values, std::size_t output,
                   T* errors, T* derivatives) noexcept;
};

using RowKernels = std::tuple<RowOps<float>, RowOps<double>>;
ETALONIC_DECLARE_KERNELS(RowKernels, row_kernels)

template <class T>
const RowOps<T>& network_row() {
  return std::get<RowOps<T>>(row_kernels());
}

}  // namespace etalonic::simd
