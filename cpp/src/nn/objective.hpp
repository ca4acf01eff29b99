#pragma once

#include <functional>
#include <span>

#include "nn/block_pass.hpp"
#include "nn/problem.hpp"

namespace etalonic::nn {

/// A weight vector, or one like it, with room for the kernels to run past its end.
template <class T>
AlignedVector<T> weight_vector(const Architecture& network) {
  return AlignedVector<T>(simd::padded<T>(network.weight_count()) + simd::padded<T>(1));
}

/// 1 for each weight and 0 for each bias, times `alpha`.
template <class T>
AlignedVector<T> penalties(const Architecture& network, double alpha) {
  auto all = weight_vector<T>(network);
  for (const Layer& layer : network.layers()) {
    std::fill(&all[layer.first_weight], &all[layer.bias(0)], T(alpha));
  }
  return all;
}

/// The weighted loss summed over chosen rows, and its derivatives. One thread uses it.
template <class T>
class Objective {
 public:
  /// `cut` lists the weights that are held at zero. `poll` is called every few milliseconds of
  /// work, and may throw to cancel it.
  Objective(
      const Problem& problem, const Architecture& network, std::span<const std::size_t> cut = {},
      std::function<void()> poll = [] {});

  /// Also writes the gradient, to a weight_vector(), if one is given. `shuffled` is `rows` and
  /// those that will follow, if their order is random: each block is then fetched ahead of its
  /// turn.
  double loss(const T* weights, Rows rows, T* gradient = nullptr, Rows shuffled = {});

  /// Writes the upper triangle of the Gauss-Newton matrix, whose rows must be padded.
  void curvature(const T* weights, Rows rows, MatrixView<T> matrix);

 private:
  static constexpr std::size_t width = BlockPass<T>::width;

  T* forward(const T* weights, Rows block);
  void prefetch(Rows block) const noexcept;
  void read_targets(Rows block);
  void backward(const T* weights, std::size_t samples);
  const T* errors_by_sample(const Layer& layer, const T* errors, std::size_t samples);
  void add_gradient(std::size_t samples, simd::Update update);
  void seed_errors(const T* outputs, std::size_t output, std::size_t samples);
  void write_jacobian(MatrixView<T> rows);
  void count_work(std::size_t multiplications);

  const Problem& problem_;
  const Architecture& network_;
  std::span<const std::size_t> cut_;
  std::function<void()> poll_;
  const simd::DenseOps<T>& dense_ = simd::dense<T>();
  const simd::LayerOps<T>& layers_ = simd::layers<T>();
  AlignedVector<T> values_, errors_, sample_weights_, transposed_, sums_, jacobian_;
  std::vector<std::uint32_t> unit_numbers_;
  BlockPass<T> pass_;
  T* output_errors_;
  std::size_t work_ = 0;
};

}  // namespace etalonic::nn
