#include "nn/objective.hpp"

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

/// GCC drops a function that only prefetches, unless something in it counts as an effect.
void fetch(const void* address) noexcept {
  __builtin_prefetch(address);
  asm volatile("");
}

template <class T>
void prefetch_rows(MatrixView<const T> table, Rows rows) noexcept {
  // Within a longer row, the processor sees for itself what comes next.
  const std::size_t last = std::min(table.columns(), 4 * max_vector_bytes / sizeof(T)) - 1;
  for (const std::uint32_t row : rows) {
    for (std::size_t j = 0; j < last; j += max_vector_bytes / sizeof(T)) fetch(&table(row, j));
    fetch(&table(row, last));
  }
}

void prefetch_rows(const Classes& classes, Rows rows) noexcept {
  for (const std::uint32_t row : rows) fetch(&classes.codes[row]);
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
void Objective<T>::prefetch(Rows block) const noexcept {
  const auto from = [&](const auto& table) { prefetch_rows(table, block); };
  std::visit(from, problem_.data.inputs);
  std::visit(from, problem_.data.targets);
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
double Objective<T>::loss(const T* weights, Rows rows, T* gradient, Rows shuffled) {
  double total = 0;
  for (std::size_t first = 0; first < rows.size(); first += width) {
    const Rows block = rows.subspan(first, std::min(width, rows.size() - first));
    const T* outputs = forward(weights, block);
    read_targets(block);
    if (const std::size_t next = first + block.size(); next + block.size() <= shuffled.size()) {
      prefetch(shuffled.subspan(next, block.size()));
    }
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

template class Objective<float>;
template class Objective<double>;

}  // namespace etalonic::nn
