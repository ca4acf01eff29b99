#include "nn/objective.hpp"

#include <cmath>
#include <utility>

namespace etalonic::nn {
namespace {

using simd::padded;
using simd::Update;

/// So few units would leave most lanes idle; their gradient is summed by dot products instead.
bool narrow(const Layer& layer) { return layer.units <= 2; }

template <class T>
std::size_t sum_stride(const Layer& layer) {
  return narrow(layer) ? layer.units : padded<T>(layer.units);
}

template <class T>
std::size_t sum_count(const Layer& layer) {
  return padded<T>((layer.inputs + 1) * sum_stride<T>(layer));
}

}  // namespace

template <class T>
Objective<T>::Objective(const Problem& problem, const Architecture& network,
                        std::span<const std::size_t> cut, std::function<void()> poll)
    : problem_(problem),
      network_(network),
      cut_(cut),
      poll_(std::move(poll)),
      values_(BlockPass<T>::value_count(network_)),
      errors_(values_.size()),
      sample_weights_(width),
      pass_(network_, values_.data()),
      output_errors_(errors_.data() + errors_.size() - network_.outputs() * width) {
  std::size_t widest = 0, sums = 0;
  for (const Layer& layer : network_.layers()) {
    widest = std::max(widest, layer.units);
    sums += sum_count<T>(layer);
  }
  sums_.resize(sums);
  transposed_.resize(width * padded<T>(widest));
  unit_numbers_.resize(widest);
  std::iota(unit_numbers_.begin(), unit_numbers_.end(), 0);
}

template <class T>
void Objective<T>::count_work(std::size_t multiplications) {
  if ((work_ += multiplications) < 20'000'000) return;
  work_ = 0;
  poll_();
}

template <class T>
T* Objective<T>::forward(const T* weights, Rows block) {
  count_work(block.size() * (network_.weight_count() + 100));
  std::visit([&](auto table) { problem_.inputs.read_block(table, block, pass_.inputs()); },
             problem_.data.inputs);
  const auto& row_weights = problem_.sample.weights;
  for (std::size_t i = 0; i < block.size(); ++i) {
    sample_weights_[i] = row_weights.empty() ? 1 : T(row_weights[block[i]]);
  }
  std::fill(&sample_weights_[0] + block.size(), &sample_weights_[0] + padded<T>(block.size()),
            T{0});
  return pass_.forward(weights, block.size());
}

template <class T>
void Objective<T>::read_targets(Rows block) {
  if (const auto* classes = std::get_if<Classes>(&problem_.data.targets)) {
    std::fill_n(output_errors_, classes->count * width, T{0});
    for (std::size_t i = 0; i < block.size(); ++i) {
      output_errors_[std::size_t(classes->codes[block[i]]) * width + i] = 1;
    }
  } else {
    problem_.targets.read_block(std::get<0>(problem_.data.targets), block, output_errors_);
  }
}

template <class T>
void Objective<T>::backward(const T* weights, std::size_t samples) {
  T* above = output_errors_;
  for (std::size_t index = network_.layers().size() - 1; index > 0; --index) {
    const Layer& layer = network_.layers()[index];
    T* below = above - pass_.span_of(layer);
    dense_.multiply({layer.inputs, samples, layer.units, weights + layer.first_weight, layer.units,
                     1, above, width, below, width});
    layers_.deactivate(network_.activation(), {layer.inputs, samples},
                       values_.data() + (below - errors_.data()), below);
    above = below;
  }
}

template <class T>
const T* Objective<T>::errors_by_sample(const Layer& layer, const T* errors, std::size_t samples) {
  simd::columns<T, T>().gather({errors, layer.units, samples, width},
                               {unit_numbers_.data(), layer.units}, {}, transposed_.data(),
                               padded<T>(layer.units));
  return transposed_.data();
}

template <class T>
void Objective<T>::add_gradient(std::size_t samples, Update update) {
  const T *in = values_.data(), *errors = errors_.data();
  T* sums = sums_.data();
  for (const Layer& layer : network_.layers()) {
    errors += pass_.span_of(layer);
    const std::size_t stride = sum_stride<T>(layer);
    if (narrow(layer)) {
      for (std::size_t unit = 0; unit < layer.units; ++unit) {
        for (std::size_t i = 0; i <= layer.inputs; ++i) {
          T& sum = sums[i * stride + unit];
          sum = dense_.dot(in + i * width, errors + unit * width, samples) +
                (update == Update::add ? sum : 0);
        }
      }
    } else {
      dense_.multiply({layer.inputs + 1, layer.units, samples, in, width, 1,
                       errors_by_sample(layer, errors, samples), stride, sums, stride, update});
    }
    in += pass_.span_of(layer);
    sums += sum_count<T>(layer);
  }
}

template <class T>
double Objective<T>::loss(const T* weights, Rows rows, T* gradient) {
  double total = 0;
  for (std::size_t first = 0; first < rows.size(); first += width) {
    const Rows block = rows.subspan(first, std::min(width, rows.size() - first));
    const T* outputs = forward(weights, block);
    read_targets(block);
    total += layers_.compare(network_.output(), {network_.outputs(), block.size()}, outputs,
                             sample_weights_.data(), output_errors_);
    if (!gradient) continue;
    backward(weights, block.size());
    add_gradient(block.size(), first == 0 ? Update::assign : Update::add);
  }
  if (!gradient) return total;
  const T* sums = sums_.data();
  for (const Layer& layer : network_.layers()) {
    const std::size_t stride = sum_stride<T>(layer);
    const std::size_t runs = stride == layer.units ? 1 : layer.inputs + 1;
    layers_.pack(runs, (layer.inputs + 1) / runs * layer.units, sums, stride, nullptr, 0,
                 gradient + layer.first_weight);
    sums += sum_count<T>(layer);
  }
  std::fill_n(gradient + network_.weight_count(), padded<T>(1), T{0});
  for (const std::size_t weight : cut_) gradient[weight] = 0;
  return total;
}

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

template class Objective<float>;
template class Objective<double>;

}  // namespace etalonic::nn
