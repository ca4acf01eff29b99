#include <array>

#include "binding.hpp"
#include "etalonic/iei/learn.hpp"

namespace etalonic::bindings {
namespace {

using namespace iei;
using Numbers = std::vector<double>;

py::tuple fit(const py::array& rows, const Array<std::int32_t>& labels, const SweepOptions& grid,
              std::optional<std::size_t> base, std::array<bool, 3> stages, const Output& output,
              int n_jobs) {
  const LabelledRows data{float_rows(rows), values(labels), output.names.size()};
  const LearnOptions options{grid.deltas,    grid.levels, base,      grid.scale,
                             grid.criterion, stages[0],   stages[1], stages[2]};
  const Learned learned =
      without_gil([&] { return learn_containers(data, options, execution(n_jobs)); });
  py::list history;
  for (const StageResult& result : learned.history) {
    history.append(py::make_tuple(name(result.stage), result.criterion, result.compactness));
  }
  return py::make_tuple(make_model(learned.containers, output), learned.base,
                        to_array(learned.levels), history);
}

Model assemble(Numbers centre, Numbers tolerances, const Array<std::uint8_t>& references,
               std::vector<std::uint32_t> radii, const Output& output) {
  return make_model(Containers(centre, tolerances, to_matrix(references), radii), output);
}

py::tuple describe(const Model& model) {
  const Containers& containers = containers_of(model);
  return py::make_tuple(to_array(containers.centre()), to_array(containers.tolerances()),
                        to_array(containers.references()), to_array(containers.radii()));
}

}  // namespace

void bind_containers(py::module_ module) {
  module.def("fit", fit);
  module.def("assemble", assemble);
  module.def("describe", describe);
}

}  // namespace etalonic::bindings
