// One sample through a perceptron, with a unit in each lane: built for latency.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "etalonic/nn/architecture.hpp"
#include "simd/columns.hpp"
#include "simd/dense.hpp"

namespace etalonic::simd {

/// The inputs and then each layer's outputs, every one of them padded.
template <class T>
std::size_t row_value_count(const nn::Architecture& architecture) noexcept {
  std::size_t count = padded<T>(architecture.inputs());
  for (const nn::Layer& layer : architecture.layers()) count += padded<T>(layer.units);
  return count;
}

/// A piece of a pass: some units of a layer, or the output function. It holds its kernel and every
/// position, because working those out takes longer than a small network's arithmetic.
template <class T>
struct RowStep {
  void (*run)(const RowStep&, const T* weights, T* values) noexcept;
  nn::Activation activation{};
  std::size_t inputs = 0, units = 0;
  std::size_t first_input = 0, first_output = 0;  ///< Among the values.
  std::size_t first_weight = 0, first_bias = 0, stride = 0;
};

template <class T>
struct RowProgram {
  std::vector<RowStep<T>> steps;
  std::size_t first_output = 0;

  /// Fills `values`, which starts with the inputs, and returns where the outputs are.
  const T* run(const T* weights, T* values) const noexcept {
    for (const RowStep<T>& step : steps) step.run(step, weights, values);
    return values + first_output;
  }
};

/// Takes a network's output to its part of an ensemble's mean.
struct Share {
  double factor, offset;

  template <class Out, class T>
  Out added_to(Out earlier, T output) const noexcept {
    return (earlier + Out(factor) * Out(output)) + Out(offset);
  }
};

/// A network of an ensemble, laid out for single rows by the tier that is to run it.
template <class T>
struct RowNetwork {
  RowProgram<T> program;
  AlignedVector<T> weights{};
  std::vector<Share> shares{};  ///< One for each output.
};

template <class From, class T>
struct RowPredictor {
  /// Scales a row and writes the networks' mean. `values` has room for the largest of them.
  void (*predict)(const RowPredictor&, const From* row, From* out, T* values) noexcept;
  std::span<const RowNetwork<T>> networks{};
  std::size_t inputs = 0;
  Standardizer<std::common_type_t<From, T>> scaling{};
};

template <class T>
struct RowOps {
  /// A pass through weights in the architecture's own layout.
  RowProgram<T> (*program)(const nn::Architecture&);
  /// Differentiates an output of that pass. `errors` is scratch memory the size of `values`.
  void (*jacobian)(const nn::Architecture&, const T* weights, const T* values, std::size_t output,
                   T* errors, T* derivatives) noexcept;
  RowNetwork<T> (*lay_out)(const nn::Architecture&, const T* weights);
  /// These have a kernel, and want networks and a scaling.
  std::tuple<RowPredictor<float, T>, RowPredictor<double, T>> predictors;
};

using RowKernels = std::tuple<RowOps<float>, RowOps<double>>;
ETALONIC_DECLARE_KERNELS(RowKernels, row_kernels)

template <class T>
const RowOps<T>& network_row() {
  return std::get<RowOps<T>>(row_kernels());
}

}  // namespace etalonic::simd
