#include "etalonic/nn/architecture.hpp"

#include "etalonic/error.hpp"

namespace etalonic::nn {

Architecture::Architecture(const std::vector<std::size_t>& sizes, Activation activation,
                           Output output)
    : activation_(activation), output_(output) {
  require(sizes.size() >= 2, "a network needs inputs and outputs");
  require(sizes.size() <= 1002, "a network may have at most 1000 hidden layers");
  std::size_t weights = 0;
  for (std::size_t index = 1; index < sizes.size(); ++index) {
    const Layer layer{sizes[index - 1], sizes[index], weights};
    require(layer.inputs > 0 && layer.units > 0, "every layer needs at least one unit");
    require((double(layer.inputs) + 1) * double(layer.units) <= double(max_weights - weights),
            "a network may have at most 2^27 weights");
    weights = layer.bias(layer.units);
    layers_.push_back(layer);
  }
}

std::vector<std::size_t> Architecture::sizes() const {
  std::vector<std::size_t> sizes{inputs()};
  for (const Layer& layer : layers_) sizes.push_back(layer.units);
  return sizes;
}

}  // namespace etalonic::nn
