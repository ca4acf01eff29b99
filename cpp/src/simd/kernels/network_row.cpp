#include "simd/network_row.hpp"

#include "simd/tier_begin.hpp"

#include "simd/activation.hpp"
#include "simd/dot.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

using nn::Activation;
using nn::Layer;
using nn::Output;

/// Vector `index` of `width`, of which the last holds only `last` values.
template <std::size_t width, class T>
inline Vector<T> load_of(const T* row, std::size_t index, std::size_t last) noexcept {
  return index + 1 < width ? load(row + index * lanes<T>)
                           : load_first(row + index * lanes<T>, last);
}

/// Computes `count` units, which fill `width` vectors. Several chains of sums hide their latency.
template <std::size_t width, class T>
[[gnu::always_inline]] inline void run_units(const Layer& layer, std::size_t count,
                                             Activation activation, const T* weights, const T* in,
                                             T* out) noexcept {
  constexpr std::size_t chains = width > 2 ? 2 : 4;
  const std::size_t last = count - (width - 1) * lanes<T>, stride = layer.units;
  Vector<T> sums[chains][width]{};
#pragma GCC unroll 4
  for (std::size_t j = 0; j < width; ++j) {
    sums[0][j] = load_of<width>(weights + layer.inputs * stride, j, last);
  }
  std::size_t left = layer.inputs;
  for (; left >= chains; left -= chains, in += chains, weights += chains * stride) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < chains * width; ++k) {
      const std::size_t i = k / width, j = k % width;
      sums[i][j] =
          multiply_add(splat(in[i]), load_of<width>(weights + i * stride, j, last), sums[i][j]);
    }
  }
#pragma GCC unroll 8
  for (std::size_t k = 0; k < (chains - 1) * width; ++k) {
    const std::size_t i = k / width, j = k % width;
    if (i >= left) break;
    sums[i][j] =
        multiply_add(splat(in[i]), load_of<width>(weights + i * stride, j, last), sums[i][j]);
  }
#pragma GCC unroll 4
  for (std::size_t j = 0; j < width; ++j) {
    Vector<T> total = sums[0][j] + sums[1][j];
    if constexpr (chains == 4) total += sums[2][j] + sums[3][j];
    store(out + j * lanes<T>, activated(activation, total));
  }
}

template <class T>
[[gnu::always_inline]] inline void run_layer(const Layer& layer, Activation activation,
                                             const T* weights, const T* in, T* out) noexcept {
  if (layer.units == 1) {
    // Whole vectors of `in` come straight from the stores that wrote them; parts would wait.
    Vector<T> products{};
    for (std::size_t i = 0; i < layer.inputs; i += lanes<T>) {
      const auto some = load_first(weights + i, std::min(lanes<T>, layer.inputs - i));
      products = multiply_add(some, load(in + i), products);
    }
    const T total = sum(products) + weights[layer.inputs];
    return store(out, activated(activation, splat(total)));
  }
  for (std::size_t first = 0; first < layer.units; first += 4 * lanes<T>) {
    const std::size_t count = std::min(4 * lanes<T>, layer.units - first);
    if (count <= lanes<T>) {
      run_units<1>(layer, count, activation, weights + first, in, out + first);
    } else if (count <= 2 * lanes<T>) {
      run_units<2>(layer, count, activation, weights + first, in, out + first);
    } else if (count <= 3 * lanes<T>) {
      run_units<3>(layer, count, activation, weights + first, in, out + first);
    } else {
      run_units<4>(layer, count, activation, weights + first, in, out + first);
    }
  }
}

template <class T>
void exponentiate(bool normalize, std::size_t count, T* values) noexcept {
  const T largest = normalize ? *std::max_element(values, values + count) : 0;
  for (std::size_t i = 0; i < count; i += lanes<T>)
    store(values + i, exp(load(values + i) - largest));
  if (!normalize) return;
  T total = 0;
  for (std::size_t i = 0; i < count; ++i) total += values[i];
  for (std::size_t i = 0; i < count; i += lanes<T>) store(values + i, load(values + i) / total);
}

template <class T>
const T* forward(const nn::Architecture& network, const T* weights, T* values) noexcept {
  const Output output = network.output();
  const auto closing = output == Output::logistic ? Activation::logistic : Activation::identity;
  for (const Layer& layer : network.layers()) {
    T* out = values + padded<T>(layer.inputs);
    const Activation activation =
        &layer == &network.layers().back() ? closing : network.activation();
    run_layer(layer, activation, weights + layer.first_weight, values, out);
    values = out;
  }
  if (output == Output::softmax || output == Output::exponential) {
    exponentiate(output == Output::softmax, network.outputs(), values);
  }
  return values;
}

template <class T>
inline void write_scaled(T factor, const T* from, std::size_t count, T* to) noexcept {
  std::size_t i = 0;
  for (; i + lanes<T> <= count; i += lanes<T>) store(to + i, load(from + i) * factor);
  if (i < count) store_first(to + i, load(from + i) * factor, count - i);
}

template <class T>
void jacobian(const nn::Architecture& network, const T* weights, const T* values,
              std::size_t output, T* errors, T* derivatives) noexcept {
  std::size_t at = row_value_count<T>(network) - padded<T>(network.outputs());
  for (std::size_t unit = 0; unit < network.outputs(); ++unit) errors[at + unit] = unit == output;
  for (std::size_t index = network.layers().size(); index-- > 0;) {
    const Layer layer = network.layers()[index];
    const T* above = errors + at;
    at -= padded<T>(layer.inputs);
    const T *in = values + at, *from = weights + layer.first_weight;
    T *below = errors + at, *to = derivatives + layer.first_weight;
    if (layer.units == 1) {  // the weights then lie along the inputs
      write_scaled(*above, in, layer.inputs, to);
      to[layer.inputs] = *above;
    } else {
      for (std::size_t i = 0; i <= layer.inputs; ++i) {
        write_scaled(i < layer.inputs ? in[i] : 1, above, layer.units, to + i * layer.units);
      }
    }
    if (index == 0) return;
    for (std::size_t i = 0; i < layer.inputs && layer.units > 1; ++i) {
      below[i] = dot(from + i * layer.units, above, layer.units);
    }
    for (std::size_t i = 0; i < layer.inputs; i += lanes<T>) {
      const std::size_t count = std::min(lanes<T>, layer.inputs - i);
      const auto error = layer.units == 1 ? load_first(from + i, count) * *above : load(below + i);
      store(below + i, times_slope(network.activation(), load(in + i), error));
    }
  }
}

template <class T>
constexpr RowOps<T> ops{forward<T>, jacobian<T>};

}  // namespace

constinit const RowKernels row_kernels{ops<float>, ops<double>};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
