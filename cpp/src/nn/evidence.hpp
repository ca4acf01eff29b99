#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "etalonic/nn/architecture.hpp"

namespace etalonic::nn {

/// MacKay's evidence framework. Each group of weights has a Gaussian prior whose width, like the
/// noise, is re-estimated from how many of the weights the data determine. Each layer's weights and
/// its biases are groups, and so are the weights from each input, which lets useless inputs fade.
class Evidence {
 public:
  Evidence(const Architecture& network, double total_weight)
      : network_(network), observations_(total_weight * double(network.outputs())) {}

  /// `determined` tells how far, from 0 to 1, the data fix each weight.
  void update(double loss, std::span<const double> determined, std::span<const double> squares,
              std::span<double> penalties) const {
    const auto group = [&](std::size_t first, std::size_t end) {
      Group sums{1e-9, 1e-9};
      for (std::size_t i = first; i < end; ++i) {
        sums.determined += determined[i];
        sums.squares += squares[i];
      }
      return sums;
    };
    const double freedom = std::max(1.0, observations_ - group(0, squares.size()).determined);
    const double noise =
        network_.output() == Output::softmax || network_.output() == Output::logistic
            ? 1
            : 2 * loss / freedom;
    const auto set = [&](std::size_t first, std::size_t end, Group sums) {
      // Slow moves keep the weights near the optimum that the estimate assumes.
      const double old = penalties[first], wanted = noise * sums.determined / sums.squares;
      std::fill(&penalties[0] + first, &penalties[0] + end,
                std::clamp(std::clamp(wanted, old / 2, old * 2), 1e-12, 1e9));
    };
    for (const Layer& layer : network_.layers()) {
      const std::size_t biases = layer.bias(0), end = layer.bias(layer.units);
      const Group all = group(layer.first_weight, biases);
      set(biases, end, group(biases, end));
      if (layer.first_weight > 0 || network_.layers().size() == 1) {
        set(layer.first_weight, biases, all);
        continue;
      }
      // A little of the layer's prior in each input's lets a faded input come back.
      constexpr double pooling = 0.05;
      for (std::size_t first = 0; first < biases; first += layer.units) {
        const Group own = group(first, first + layer.units);
        set(first, first + layer.units,
            {own.determined + pooling, own.squares + pooling * all.squares / all.determined});
      }
    }
  }

 private:
  struct Group {
    double determined, squares;
  };

  const Architecture& network_;
  double observations_;
};

}  // namespace etalonic::nn
