#include <algorithm>
#include <numeric>

#include "etalonic/iei/forest.hpp"
#include "iei/trees/information.hpp"

namespace etalonic::iei {

std::vector<double> importances(const Forest& forest) {
  std::vector<double> gains(forest.features());
  for (const Tree& tree : forest.trees()) {
    // A node's class weights are freed once its parent has them.
    std::vector<std::vector<double>> weights(tree.nodes.size());
    for (std::size_t i = tree.nodes.size(); i-- > 0;) {
      const Tree::Node& node = tree.nodes[i];
      weights[i].resize(forest.classes());
      if (node.is_leaf()) {
        for (const ClassWeight& entry : tree.weights_of(node)) {
          weights[i][entry.label] += entry.weight;
        }
        continue;
      }
      const auto inside = std::move(weights[node.inside]),
                 outside = std::move(weights[node.inside + 1]);
      std::ranges::transform(inside, outside, weights[i].begin(), std::plus{});
      const double gain =
          trees::entropy(weights[i]) - trees::entropy(inside) - trees::entropy(outside);
      for (const Check& check : tree.checks_of(node)) {
        gains[check.feature] += std::max(0.0, gain) / node.count;
      }
    }
  }
  if (const double total = std::accumulate(gains.begin(), gains.end(), 0.0); total > 0) {
    for (double& gain : gains) gain /= total;
  }
  return gains;
}

}  // namespace etalonic::iei
