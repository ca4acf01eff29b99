#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "nn/column_reader.hpp"

namespace etalonic::nn {

/// The first `count` row numbers, up to a block's worth.
inline Rows first_rows(std::size_t count) noexcept {
  static constexpr auto numbers = [] {
    std::array<std::uint32_t, simd::block_samples<float>> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  return {numbers.data(), count};
}

/// The forward pass of a block of samples, in memory that the caller owns. The inputs of each layer
/// are followed by a row of ones, which makes the biases part of the matrix product.
template <class T>
class BlockPass {
 public:
  static constexpr std::size_t width = simd::block_samples<T>;

  static std::size_t value_count(const Architecture& network) noexcept {
    std::size_t rows = network.outputs();
    for (const Layer& layer : network.layers()) rows += layer.inputs + 1;
    return rows * width;
  }

  /// From the start of a layer's inputs to the start of its outputs.
  static std::size_t span_of(const Layer& layer) noexcept { return (layer.inputs + 1) * width; }

  BlockPass(const Architecture& network, T* values) noexcept : network_(network), values_(values) {
    for (const Layer& layer : network.layers()) {
      values += span_of(layer);
      std::fill(values - width, values, T{1});
    }
  }

  T* inputs() const noexcept { return values_; }

  /// Returns the outputs, before the output function.
  T* forward(const T* weights, std::size_t samples, simd::Upcoming upcoming = {}) const noexcept {
    T* in = values_;
    for (const Layer& layer : network_.layers()) {
      T* out = in + span_of(layer);
      dense_.multiply({layer.units, samples, layer.inputs + 1, weights + layer.first_weight, 1,
                       layer.units, in, width, out, width, simd::Update::assign,
                       std::exchange(upcoming, {})});
      if (&layer != &network_.layers().back()) {
        layers_.activate(network_.activation(), {layer.units, samples}, out);
      }
      in = out;
    }
    return in;
  }

 private:
  const Architecture& network_;
  T* values_;
  const simd::DenseOps<T>& dense_ = simd::dense<T>();
  const simd::LayerOps<T>& layers_ = simd::layers<T>();
};

}  // namespace etalonic::nn
