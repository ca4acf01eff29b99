#include "simd/layers.hpp"

#include "simd/tier_begin.hpp"

#include "simd/activation.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

using nn::Activation;
using nn::Output;

template <class T>
constexpr std::size_t stride = block_samples<T>;

template <class T>
void activate(Activation activation, BlockShape shape, T* values) noexcept {
  for (std::size_t sample = 0; sample < shape.samples; sample += lanes<T>) {
    for (std::size_t at = sample; at < shape.units * stride<T>; at += stride<T>) {
      store(values + at, activated(activation, load(values + at)));
    }
  }
}

template <class T>
void deactivate(Activation activation, BlockShape shape, const T* values, T* errors) noexcept {
  for (std::size_t sample = 0; sample < shape.samples; sample += lanes<T>) {
    for (std::size_t at = sample; at < shape.units * stride<T>; at += stride<T>) {
      store(errors + at, times_slope(activation, load(values + at), load(errors + at)));
    }
  }
}

/// The logarithm of the sum of the exponentials of a vector of samples' outputs.
template <class T>
Vector<T> log_sum_exp(const T* values, std::size_t units) noexcept {
  Vector<T> largest = load(values), total{};
  for (std::size_t unit = 1; unit < units; ++unit) {
    largest = max(largest, load(values + unit * stride<T>));
  }
  for (std::size_t unit = 0; unit < units; ++unit) {
    total += exp(load(values + unit * stride<T>) - largest);
  }
  return largest + log(total);
}

template <class T>
void finish(Output output, BlockShape shape, T* values) noexcept {
  if (output == Output::identity) return;
  if (output == Output::logistic) return activate(Activation::logistic, shape, values);
  for (std::size_t sample = 0; sample < shape.samples; sample += lanes<T>) {
    const std::size_t end = shape.units * stride<T>;
    Vector<T> largest{}, total{};
    if (output == Output::softmax) {
      largest = load(values + sample);
      for (auto at = sample; at < end; at += stride<T>) largest = max(largest, load(values + at));
    }
    for (auto at = sample; at < end; at += stride<T>) {
      const Vector<T> power = exp(load(values + at) - largest);
      store(values + at, power);
      total += power;
    }
    if (output != Output::softmax) continue;
    for (auto at = sample; at < end; at += stride<T>) store(values + at, load(values + at) / total);
  }
}

template <class T>
double compare(Output output, BlockShape shape, const T* values, const T* sample_weights,
               T* targets) noexcept {
  using V = Vector<T>;
  V total{};
  for (std::size_t sample = 0; sample < shape.samples; sample += lanes<T>) {
    const V weight = load(sample_weights + sample);
    const V norm = output == Output::softmax ? log_sum_exp(values + sample, shape.units) : V{};
    for (std::size_t at = sample; at < shape.units * stride<T>; at += stride<T>) {
      const V value = load(values + at), target = load(targets + at);
      V predicted = value, loss;
      if (output == Output::identity) {
        loss = (value - target) * (value - target) * T(0.5);
      } else if (output == Output::softmax) {
        predicted = exp(value - norm);
        loss = target * (norm - value);
      } else if (output == Output::logistic) {
        predicted = logistic(value);
        loss = max(value, V{}) - target * value - log(max(predicted, 1 - predicted));
      } else {
        predicted = exp(value);
        const V positive = max(target, splat(std::numeric_limits<T>::min()));
        loss = target * (log(positive) - value) + (predicted - target);
      }
      total = multiply_add(weight, loss, total);
      store(targets + at, weight * (predicted - target));
    }
  }
  return sum(total);
}

template <class T>
void pack(std::size_t rows, std::size_t count, const T* from, std::size_t from_stride,
          const T* factors, std::size_t factor_stride, T* to) noexcept {
  for (std::size_t row = 0; row < rows; ++row, from += from_stride, to += count) {
    const T factor = factors ? factors[row * factor_stride] : 1;
    for (std::size_t i = 0; i < count; i += lanes<T>) store(to + i, load(from + i) * factor);
  }
}

template <class T>
void descend(const DescentStep<T>& given) noexcept {
  const DescentStep<T> step = given;  // a copy that the stores below cannot alias
  const Vector<T> momentum = splat(step.momentum), square_momentum = splat(step.square_momentum);
  for (std::size_t i = 0; i < step.count; i += lanes<T>) {
    const auto weight = load(step.weights + i) * step.kept;
    const auto slope = multiply_add(load(step.penalties + i), weight, load(step.gradient + i)) *
                       step.gradient_factor;
    auto velocity = load(step.velocities + i);
    if (step.squares) {
      velocity = multiply_add(momentum, velocity - slope, slope);
      const auto square =
          multiply_add(square_momentum, load(step.squares + i) - slope * slope, slope * slope);
      store(step.squares + i, square);
      store(step.weights + i, weight - step.rate * velocity / (square_root(square) + step.epsilon));
    } else {
      velocity = momentum * velocity - step.rate * slope;
      store(step.weights + i,
            weight + (step.nesterov ? momentum * velocity - step.rate * slope : velocity));
    }
    store(step.velocities + i, velocity);
  }
}

template <class T>
constexpr LayerOps<T> ops{activate<T>, deactivate<T>, finish<T>, compare<T>, pack<T>, descend<T>};

}  // namespace

constinit const LayerKernels layer_kernels{ops<float>, ops<double>};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
