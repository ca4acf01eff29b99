#include "simd/network_row.hpp"

#include "simd/tier_begin.hpp"

#include "simd/activation.hpp"
#include "simd/dot.hpp"
#include "simd/precision.hpp"
#include "simd/row_steps.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

using nn::Activation;
using nn::Layer;
using nn::Output;

/// Positions are in the architecture's own weights, even for kernels that need them laid out anew.
template <bool is_padded, class T>
RowProgram<T> program_of(const nn::Architecture& network) {
  static constexpr std::array by_width{run_units<is_padded, 1, T>, run_units<is_padded, 2, T>,
                                       run_units<is_padded, 3, T>, run_units<is_padded, 4, T>};
  constexpr std::size_t most = by_width.size() * lanes<T>;
  const Output output = network.output();
  const auto closing = output == Output::logistic ? Activation::logistic : Activation::identity;
  std::vector<RowStep<T>> steps;
  std::size_t in = 0;
  for (const Layer& layer : network.layers()) {
    const auto activation = &layer == &network.layers().back() ? closing : network.activation();
    const std::size_t out = in + padded<T>(layer.inputs);
    for (std::size_t first = 0; first < layer.units; first += most) {
      const std::size_t units = std::min(most, layer.units - first);
      const auto run =
          layer.units == 1 ? run_lone_unit<is_padded, T> : by_width[(units - 1) / lanes<T>];
      steps.push_back({run, activation, layer.inputs, units, in, out + first,
                       layer.weight(0, first), layer.bias(first), layer.units});
    }
    in = out;
  }
  if (output == Output::softmax || output == Output::exponential) {
    const auto run = output == Output::softmax ? exponentiate<true, T> : exponentiate<false, T>;
    steps.push_back({.run = run, .units = network.outputs(), .first_output = in});
  }
  return {std::move(steps), in};
}

/// Gives each step its own weights, in whole vectors and whole rounds of its chains.
template <class T>
RowNetwork<T> lay_out(const nn::Architecture& network, const T* weights) {
  RowNetwork<T> laid{program_of<true, T>(network)};
  const auto append = [&](std::size_t first, std::size_t count) {
    const std::size_t start = laid.weights.size();
    laid.weights.resize(start + (count + lanes<T> - 1) / lanes<T> * lanes<T>);
    std::copy_n(weights + first, count, laid.weights.data() + start);
    return start;
  };
  for (RowStep<T>& step : laid.program.steps) {
    if (step.inputs == 0) continue;  // the output function has no weights
    step.first_bias = append(step.first_bias, step.units);
    const std::size_t start = laid.weights.size(), row_length = start - step.first_bias;
    if (step.stride == 1) {
      append(step.first_weight, step.inputs);
    } else {
      for (std::size_t i = 0; i < step.inputs; ++i)
        append(step.first_weight + i * step.stride, step.units);
      laid.weights.resize(laid.weights.size() + -step.inputs % chain_count<1, T> * row_length);
    }
    step.first_weight = start;
  }
  return laid;
}

/// Fills whole vectors, with zeros after the row, because the steps read them all.
template <class From, class T, class Wide>
inline void standardize(const From* row, std::size_t count, Standardizer<Wide> scaling,
                        T* out) noexcept {
  const auto write = [&](std::size_t i, std::size_t some) {
    const auto values = load_wide<Wide>(row + i, some);
    store(out + i, converted<T>((values - load(scaling.offsets + i)) * load(scaling.factors + i)));
  };
  if constexpr (lanes<Wide> < lanes<T>) store(out + (count - 1) / lanes<T> * lanes<T>, Vector<T>{});
  std::size_t i = 0;
  for (; i + lanes<Wide> < count; i += lanes<Wide>) write(i, lanes<Wide>);
  write(i, count - i);
}

/// Out of line, because the loop's set-up would cost more than the work on a single output.
template <class From, class T>
[[gnu::noinline]] void add_others(const std::vector<Share>& shares, bool first, const T* outputs,
                                  From* out) noexcept {
  for (std::size_t unit = 1; unit < shares.size(); ++unit)
    out[unit] = shares[unit].added_to(first ? From{} : out[unit], outputs[unit]);
}

template <class From, class T>
void predict(const RowPredictor<From, T>& predictor, const From* row, From* out,
             T* values) noexcept {
  standardize(row, predictor.inputs, predictor.scaling, values);
  for (const RowNetwork<T>& network : predictor.networks) {
    const T* outputs = network.program.run(network.weights.data(), values);
    const bool first = &network == predictor.networks.data();
    *out = network.shares[0].added_to(first ? From{} : *out, *outputs);
    if (network.shares.size() > 1) add_others(network.shares, first, outputs, out);
  }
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
constexpr RowOps<T> ops{
    program_of<false, T>, jacobian<T>, lay_out<T>, {{predict<float, T>}, {predict<double, T>}}};

}  // namespace

constinit const RowKernels row_kernels{ops<float>, ops<double>};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
