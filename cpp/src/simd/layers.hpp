// The steps of a perceptron other than its matrix products.
#pragma once

#include <cstddef>
#include <tuple>

#include "etalonic/nn/architecture.hpp"
#include "simd/dense.hpp"

namespace etalonic::simd {

/// A block holds a row of this many samples for each unit. With a sample in each lane, no lane is
/// idle however narrow the layer.
template <class T>
inline constexpr std::size_t block_samples = 4 * max_vector_bytes / sizeof(T);

struct BlockShape {
  std::size_t units;
  std::size_t samples;
};

/// One update of Adam, or of SGD with momentum when `squares` is null. Arrays are padded.
template <class T>
struct DescentStep {
  std::size_t count;
  T* weights;
  const T* gradient;
  const T* penalties;
  T* velocities;
  T* squares;
  T gradient_factor, rate, momentum, square_momentum, epsilon;
  T kept;  ///< The share of each weight that survives the step: decay apart from the gradient.
  bool nesterov;
};

template <class T>
struct LayerOps {
  void (*activate)(nn::Activation, BlockShape, T* values) noexcept;
  /// Carries errors back through the units that gave `values`.
  void (*deactivate)(nn::Activation, BlockShape, const T* values, T* errors) noexcept;
  /// Applies the output function in place.
  void (*finish)(nn::Output, BlockShape, T* values) noexcept;
  /// The weighted loss of unfinished outputs. Replaces the targets by its derivatives.
  double (*compare)(nn::Output, BlockShape, const T* values, const T* sample_weights,
                    T* targets) noexcept;
  /// Packs `rows` padded rows of `count` values end to end, each times its factor if there are any.
  /// It may write up to a vector beyond them.
  void (*pack)(std::size_t rows, std::size_t count, const T* from, std::size_t from_stride,
               const T* factors, std::size_t factor_stride, T* to) noexcept;
  void (*descend)(const DescentStep<T>& step) noexcept;
};

using LayerKernels = std::tuple<LayerOps<float>, LayerOps<double>>;
ETALONIC_DECLARE_KERNELS(LayerKernels, layer_kernels)

template <class T>
const LayerOps<T>& layers() {
  return std::get<LayerOps<T>>(layer_kernels());
}

}  // namespace etalonic::simd
