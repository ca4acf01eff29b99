#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace etalonic::nn {

/// What the hidden units compute. The threshold unit gives 1 from zero up and cannot be trained.
enum class Activation { identity, logistic, tanh, relu, threshold };

/// What the last layer computes, which also settles the loss.
enum class Output {
  identity,     ///< Quantities: half the squared error.
  exponential,  ///< Counts: half the Poisson deviance.
  softmax,      ///< Shares of classes that exclude each other: cross-entropy.
  logistic,     ///< Independent labels: cross-entropy of each.
};

std::string_view name(Activation activation) noexcept;
std::string_view name(Output output) noexcept;
Activation activation_named(std::string_view name);
Output output_named(std::string_view name);

/// A layer's place in the flat weight vector: a row of `units` weights for each of its inputs,
/// then a row of biases.
struct Layer {
  std::size_t inputs;
  std::size_t units;
  std::size_t first_weight;

  std::size_t weight(std::size_t input, std::size_t unit) const noexcept {
    return first_weight + input * units + unit;
  }
  std::size_t bias(std::size_t unit) const noexcept { return weight(inputs, unit); }
  bool operator==(const Layer&) const = default;
};

/// The shape of a perceptron, without its weights.
class Architecture {
 public:
  static constexpr std::size_t max_weights = std::size_t{1} << 27;

  /// `sizes` counts the inputs, the units of each hidden layer and the outputs, such as {27, 10,
  /// 1}.
  explicit Architecture(const std::vector<std::size_t>& sizes,
                        Activation activation = Activation::tanh, Output output = Output::identity);

  std::span<const Layer> layers() const noexcept { return layers_; }
  std::vector<std::size_t> sizes() const;
  std::size_t inputs() const noexcept { return layers_.front().inputs; }
  std::size_t outputs() const noexcept { return layers_.back().units; }
  std::size_t weight_count() const noexcept { return layers_.back().bias(outputs()); }
  Activation activation() const noexcept { return activation_; }
  Output output() const noexcept { return output_; }

  bool operator==(const Architecture&) const = default;

 private:
  std::vector<Layer> layers_;
  Activation activation_;
  Output output_;
};

}  // namespace etalonic::nn
