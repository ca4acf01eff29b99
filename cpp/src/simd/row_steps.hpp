// The kernels that a RowStep can hold. Include it inside a tier's region, after activation.hpp.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// Units are summed in several chains to hide the latency. Inputs come in whole vectors, so a round
/// of the chains never reads past them.
template <std::size_t width, class T>
constexpr std::size_t chain_count = std::min<std::size_t>(width > 2 ? 2 : 4, lanes<T>);

/// Vector `index` of `width`, of which the last holds only `last` values unless it is padded.
template <bool is_padded, std::size_t width, class T>
inline Vector<T> load_of(const T* row, std::size_t index, std::size_t last) noexcept {
  row += index * lanes<T>;
  return is_padded || index + 1 < width ? load(row) : load_first(row, last);
}

/// Computes units that fill `width` vectors.
template <bool is_padded, std::size_t width, class T>
void run_units(const RowStep<T>& step, const T* weights, T* values) noexcept {
  constexpr std::size_t chains = chain_count<width, T>;
  const std::size_t last = step.units - (width - 1) * lanes<T>;
  const std::size_t stride = is_padded ? width * lanes<T> : step.stride;
  Vector<T> sums[chains][width]{};
#pragma GCC unroll 4
  for (std::size_t j = 0; j < width; ++j) {
    sums[0][j] = load_of<is_padded, width>(weights + step.first_bias, j, last);
  }
  weights += step.first_weight;
  const T *in = values + step.first_input, *const end = in + step.inputs;
  do {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < chains * width; ++k) {
      const std::size_t i = k / width, j = k % width;
      if (!is_padded && i > 0 && in + i >= end) break;
      const auto some = load_of<is_padded, width>(weights + i * stride, j, last);
      sums[i][j] = multiply_add(splat(in[i]), some, sums[i][j]);
    }
    weights += chains * stride;
  } while ((in += chains) < end);
  const nn::Activation activation = step.activation;
  T* const out = values + step.first_output;
#pragma GCC unroll 4
  for (std::size_t j = 0; j < width; ++j) {
    Vector<T> total = sums[0][j] + sums[1][j];
    if constexpr (chains == 4) total += sums[2][j] + sums[3][j];
    store(out + j * lanes<T>, activated(activation, total));
  }
}

/// Computes a layer of one unit, whose weights lie along the inputs.
template <bool is_padded, class T>
void run_lone_unit(const RowStep<T>& step, const T* weights, T* values) noexcept {
  Vector<T> products{weights[step.first_bias]};
  const T *from = weights + step.first_weight, *in = values + step.first_input;
  for (std::size_t i = 0; i < step.inputs; i += lanes<T>) {
    // Whole vectors of `in` come straight from the stores that wrote them; parts would wait.
    const auto some = load_of<is_padded, 1>(from + i, 0, std::min(lanes<T>, step.inputs - i));
    products = multiply_add(some, load(in + i), products);
  }
  const Vector<T> total{sum(products)};
  const bool linear = step.activation == nn::Activation::identity;
  store(values + step.first_output, linear ? total : activated(step.activation, total));
}

template <bool normalize, class T>
void exponentiate(const RowStep<T>& step, const T*, T* values) noexcept {
  const std::size_t count = step.units;
  values += step.first_output;
  const T largest = normalize ? *std::max_element(values, values + count) : 0;
  for (std::size_t i = 0; i < count; i += lanes<T>)
    store(values + i, exp(load(values + i) - largest));
  if (!normalize) return;
  T total = 0;
  for (std::size_t i = 0; i < count; ++i) total += values[i];
  for (std::size_t i = 0; i < count; i += lanes<T>) store(values + i, load(values + i) / total);
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
