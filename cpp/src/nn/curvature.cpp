// The Gauss-Newton matrix of an Objective, for Levenberg-Marquardt.
#include <cmath>

#include "nn/objective.hpp"

namespace etalonic::nn {

using simd::padded;
using simd::Update;

/// Sets the output errors to one row of a square root of each sample's Hessian of the loss.
template <class T>
void Objective<T>::seed_errors(const T* outputs, std::size_t output, std::size_t samples) {
  const Output kind = network_.output();
  std::fill_n(output_errors_, network_.outputs() * width, T{0});
  for (std::size_t i = 0; i < samples; ++i) {
    const T y = outputs[output * width + i];
    const T variance = kind == Output::identity ? 1 : kind == Output::logistic ? y * (1 - y) : y;
    const T root = std::sqrt(sample_weights_[i] * variance);
    output_errors_[output * width + i] = root;
    for (std::size_t unit = 0; kind == Output::softmax && unit < network_.outputs(); ++unit) {
      output_errors_[unit * width + i] -= root * outputs[unit * width + i];
    }
  }
}

template <class T>
void Objective<T>::write_jacobian(MatrixView<T> rows) {
  const T *in = values_.data(), *errors = errors_.data();
  for (const Layer& layer : network_.layers()) {
    errors += pass_.span_of(layer);
    const T* by_sample = errors_by_sample(layer, errors, rows.rows());
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      layers_.pack(layer.inputs + 1, layer.units, by_sample + i * padded<T>(layer.units), 0, in + i,
                   width, &rows(i, layer.first_weight));
    }
    in += pass_.span_of(layer);
  }
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (const std::size_t weight : cut_) rows(i, weight) = 0;
  }
}

template <class T>
void Objective<T>::curvature(const T* weights, Rows rows, MatrixView<T> matrix) {
  constexpr std::size_t capacity = 128;
  // An odd number of cache lines per row spreads a column over the whole cache.
  const std::size_t size = network_.weight_count();
  const std::size_t stride = (padded<T>(size) + padded<T>(1)) | padded<T>(1);
  jacobian_.resize(capacity * stride);
  const MatrixView<T> jacobian(jacobian_.data(), capacity, size, stride);
  std::size_t held = 0;
  Update update = Update::assign;
  const auto add_held_rows = [&] {
    for (std::size_t column = 0; column < size; column += width) {
      const std::size_t end = std::min(size, column + width);
      dense_.multiply({end, end - column, held, jacobian.data(), 1, stride, &jacobian(0, column),
                       stride, &matrix(0, column), matrix.stride(), update});
    }
    count_work(held * size * size / 2);
    held = 0;
    update = Update::add;
  };
  for (std::size_t first = 0; first < rows.size(); first += width) {
    const Rows block = rows.subspan(first, std::min(width, rows.size() - first));
    T* outputs = forward(weights, block);
    layers_.finish(network_.output(), {network_.outputs(), block.size()}, outputs);
    for (std::size_t output = 0; output < network_.outputs(); ++output) {
      if (held + block.size() > capacity) add_held_rows();
      seed_errors(outputs, output, block.size());
      backward(weights, block.size());
      write_jacobian(jacobian.block(held, block.size()));
      held += block.size();
    }
  }
  add_held_rows();
}

template void Objective<float>::curvature(const float*, Rows, MatrixView<float>);
template void Objective<double>::curvature(const double*, Rows, MatrixView<double>);

}  // namespace etalonic::nn
