#include "binding.hpp"
#include "etalonic/fuzzy/training.hpp"
#include "etalonic/model/mixture.hpp"
#include "etalonic/model/networks.hpp"

namespace etalonic::bindings {
namespace {

py::tuple fit(const Array<double>& X, const Array<double>& y,
              const std::optional<Array<std::int32_t>>& regions, std::optional<std::size_t> n_rules,
              std::optional<std::vector<std::size_t>> hidden_layer_sizes, bool drop_inputs,
              std::uint64_t seed, const Output& output, int n_jobs) {
  const fuzzy::Options options{n_rules,
                               regions ? values(*regions) : std::span<const std::int32_t>{},
                               std::move(hidden_layer_sizes), drop_inputs, seed};
  const auto inputs = view(X), targets = view(y);
  const Execution how = execution(n_jobs);
  const fuzzy::Fit found = without_gil([&] { return fuzzy::train(inputs, targets, options, how); });
  return py::make_tuple(make_model(found.mixture, output), found.search);
}

}  // namespace

void bind_fuzzy(py::module_ module) {
  module.def("fit", fit);
  module.def("memberships",
             [](const Model& model) { return make_model(mixture_of(model).memberships()); });
  module.def("region_inputs", [](const Model& model) {
    return fuzzy::inputs_used(mixture_of(model).memberships());
  });
  module.def("conclusions", [](const Model& model) {
    std::vector<std::pair<Model, std::vector<std::size_t>>> rules;
    for (const nn::Ensemble& rule : mixture_of(model).conclusions()) {
      rules.emplace_back(make_model(rule), fuzzy::inputs_used(rule));
    }
    return rules;
  });
}

}  // namespace etalonic::bindings
