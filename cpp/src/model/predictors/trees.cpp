#include <algorithm>
#include <cmath>
#include <utility>

#include "etalonic/iei/forest.hpp"
#include "model/predictor.hpp"

namespace etalonic::model {
namespace {

using iei::Tree;

template <class Items, class Field>
auto each(const Items& items, Field field) {
  std::vector<double> numbers;
  for (const auto& item : items) numbers.push_back(double(item.*field));
  return numbers;
}

Writer write_tree(const Tree& tree) {
  std::vector<std::uint32_t> checks, radii, leaf_classes;
  for (const Tree::Node& node : tree.nodes) {
    checks.push_back(node.is_leaf() ? 0 : node.count);
    node.is_leaf() ? leaf_classes.push_back(node.count) : radii.push_back(node.radius);
  }
  Writer out;
  out.numbers("checks", checks).numbers("radii", radii);
  out.numbers("features", each(tree.checks, &iei::Check::feature));
  out.numbers("limits", each(tree.checks, &iei::Check::limit));
  out.numbers("upper", each(tree.checks, &iei::Check::upper));
  out.numbers("missing_fails", each(tree.checks, &iei::Check::missing_fails));
  out.numbers("leaf_classes", leaf_classes);
  out.numbers("labels", each(tree.weights, &iei::ClassWeight::label));
  out.numbers("weights", each(tree.weights, &iei::ClassWeight::weight));
  return out;
}

/// Checks only that the lists match. The Forest checks the rest.
Tree read_tree(const Reader& in) {
  Tree tree;
  const auto counts = in.numbers<std::uint32_t>("checks");
  const auto leaves = std::size_t(std::ranges::count(counts, 0));
  const auto radii = in.numbers<std::uint32_t>("radii", counts.size() - leaves);
  const auto leaf_classes = in.numbers<std::uint32_t>("leaf_classes", leaves);
  std::uint32_t containers = 0, checks = 0, weights = 0;
  for (const std::uint32_t count : counts) {
    if (count > 0) {
      tree.nodes.push_back({checks, count, radii[containers], 2 * containers + 1});
      ++containers;
      checks += count;
    } else {
      tree.nodes.push_back({weights, leaf_classes[tree.nodes.size() - containers], 0, 0});
      weights += tree.nodes.back().count;
    }
  }
  const auto features = in.numbers<std::uint32_t>("features", checks);
  const auto limits = in.numbers("limits", checks, Allow::infinite);
  const auto upper = in.indices("upper", checks, 2),
             missing = in.indices("missing_fails", checks, 2);
  for (std::size_t i = 0; i < checks; ++i) {
    tree.checks.push_back({limits[i], features[i], upper[i] == 1, missing[i] == 1});
  }
  const auto labels = in.numbers<std::uint32_t>("labels", weights);
  const auto amounts = in.numbers("weights", weights);
  for (std::size_t i = 0; i < weights; ++i) tree.weights.push_back({labels[i], amounts[i]});
  return tree;
}

class Trees final : public Adapter<iei::Forest> {
 public:
  using Adapter::Adapter;

  Traits traits() const override {
    double nanoseconds = 20;
    for (const Tree& tree : engine.trees()) {
      nanoseconds += 1 + 0.2 * std::sqrt(double(tree.checks.size()));
    }
    return {.kind = "trees",
            .features = engine.features(),
            .scores = engine.classes(),
            .takes_missing = true,
            .block_rows = iei::Forest::block_rows,
            .scratch_bytes = engine.scratch_bytes(),
            .row_nanoseconds = nanoseconds};
  }

  void write(Writer& out) const override {
    std::vector<Writer> trees;
    for (const Tree& tree : engine.trees()) trees.push_back(write_tree(tree));
    out.number("features", engine.features()).number("classes", engine.classes());
    out.objects("trees", std::move(trees));
  }
};

}  // namespace

std::shared_ptr<const Predictor> read_trees(const Reader& in) {
  std::vector<Tree> trees;
  for (const Reader& tree : in.objects("trees")) trees.push_back(read_tree(tree));
  return std::make_shared<Trees>(
      iei::Forest(in.size("features"), in.size("classes"), std::move(trees)));
}

}  // namespace etalonic::model

namespace etalonic::iei {

Model make_model(Forest forest, Output output) {
  return Model({std::make_shared<model::Trees>(std::move(forest)), std::move(output)});
}

const Forest& forest_of(const Model& fitted) {
  return model::engine_of<model::Trees>(fitted, "this model is not a container tree or forest");
}

}  // namespace etalonic::iei
