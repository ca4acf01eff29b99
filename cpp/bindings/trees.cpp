#include "binding.hpp"
#include "etalonic/iei/grow.hpp"

namespace etalonic::bindings {
namespace {

using namespace iei;

template <auto grow, class Options>
Model fit(const py::array& rows, const Array<std::int32_t>& labels,
          const Array<double>& row_weights, const Array<double>& class_weights,
          const Options& options, const Output& output, int n_jobs) {
  const LabelledRows data{float_rows(rows), values(labels), output.names.size()};
  const Weights weights{values(row_weights), values(class_weights)};
  return without_gil(
      [&] { return make_model(grow(data, options, weights, execution(n_jobs)), output); });
}

const Tree& tree_of(const Model& model, std::size_t index) {
  const std::span<const Tree> trees = forest_of(model).trees();
  require(index < trees.size(), "the model has no tree of that number");
  return trees[index];
}

py::list describe(const Model& model, std::size_t index) {
  const Tree& tree = tree_of(model, index);
  py::list nodes;
  for (const Tree::Node& node : tree.nodes) {
    py::list items;
    if (node.is_leaf()) {
      for (const auto& [label, weight] : tree.weights_of(node)) {
        items.append(py::make_tuple(label, weight));
      }
    } else {
      for (const Check& check : tree.checks_of(node)) {
        items.append(py::make_tuple(check.feature, check.limit, check.upper, check.missing_fails));
      }
    }
    nodes.append(py::make_tuple(node.inside, node.radius, items));
  }
  return nodes;
}

py::list route(const Model& model, std::size_t index, const Array<double>& row) {
  const Tree& tree = tree_of(model, index);
  require(values(row).size() == forest_of(model).features(), "give a value for each feature");
  py::list passed;
  for (std::size_t at = 0; !tree.nodes[at].is_leaf(); at = tree.child(tree.nodes[at], row.data())) {
    py::list failed;
    for (const Check& check : tree.checks_of(tree.nodes[at])) {
      failed.append(check.fails(row.data()[check.feature]));
    }
    passed.append(failed);
  }
  return passed;
}

}  // namespace

void bind_trees(py::module_ module) {
  using Count = std::optional<std::size_t>;
  py::class_<SizeLimits>(module, "SizeLimits").def(py::init<std::size_t, Count, double>());
  py::class_<TreeOptions>(module, "TreeOptions").def(py::init<SizeLimits, double>());
  py::class_<ForestOptions>(module, "ForestOptions")
      .def(py::init<SizeLimits, std::size_t, Count, std::uint64_t>());
  module.attr("default_max_checks") = SizeLimits{}.max_checks;
  module.def("fit", fit<grow_tree, TreeOptions>);
  module.def("fit", fit<grow_forest, ForestOptions>);
  module.def("describe", describe);
  module.def("route", route);
  module.def("containers", [](const Model& model) {
    std::size_t count = 0;
    for (const Tree& tree : forest_of(model).trees()) count += tree.containers();
    return count;
  });
  module.def("importances",
             [](const Model& model) { return to_array(importances(forest_of(model))); });
}

}  // namespace etalonic::bindings
