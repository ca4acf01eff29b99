#include "binding.hpp"
#include "etalonic/model/networks.hpp"
#include "etalonic/nn/row_pass.hpp"
#include "etalonic/nn/training.hpp"

namespace etalonic::bindings {

nn::Options nn_options(const py::dict& parameters);

namespace {

using namespace nn;
using Doubles = Array<double>;

/// Targets are a matrix of float64, or with `classes` a vector of int32 codes. Nothing is copied.
Dataset dataset(const py::array& X, const py::array& y, std::size_t classes, nn::Output output,
                const std::optional<Doubles>& weights) {
  Dataset data{float_rows(X), {}, output, weights ? values(*weights) : std::span<const double>{}};
  require(classes ? Array<std::int32_t>::check_(y) : Doubles::check_(y), "unsuitable targets");
  if (classes) {
    data.targets = Classes{values(py::reinterpret_borrow<Array<std::int32_t>>(y)), classes};
  } else {
    data.targets = view(py::reinterpret_borrow<Doubles>(y));
  }
  return data;
}

Fit fit(const Fit* start, const py::array& X, const py::array& y, std::size_t classes,
        std::string_view output, const std::optional<Doubles>& weights, const py::dict& parameters,
        bool one_epoch, int n_jobs) {
  const Dataset data = dataset(X, y, classes, output_named(output), weights);
  const Options options = nn_options(parameters);
  const Execution how = execution(n_jobs);
  return without_gil([&] {
    if (one_epoch) return train_epoch(start, data, options, how);
    return start ? train(*start, data, options, how) : train(data, options, how);
  });
}

py::tuple gradient(const Network& network, const py::array& X, const py::array& y,
                   const std::optional<Doubles>& weights) {
  const Dataset data = dataset(X, y, 0, network.architecture.output(), weights);
  std::vector<double> slopes(network.weights.size());
  const double loss = without_gil(
      [&] { return loss_gradient(network.architecture, network.weights, data, slopes); });
  return py::make_tuple(loss, to_array(slopes));
}

Doubles jacobian(const Network& network, const Doubles& row) {
  const Architecture& architecture = network.architecture;
  require(values(row).size() == architecture.inputs(), "the row needs a value for each input");
  Matrix<double> derivatives(architecture.outputs(), architecture.weight_count());
  RowPass pass(architecture);
  pass.forward(network.weights, values(row));
  for (std::size_t output = 0; output < derivatives.rows(); ++output) {
    pass.jacobian(network.weights, output, derivatives.row(output));
  }
  return to_array(derivatives);
}

using Numbers = std::vector<double>;

Network make_network(const std::vector<std::size_t>& sizes, std::string_view activation,
                     std::string_view output, const Doubles& weights, const Numbers& shares) {
  const Architecture architecture(sizes, activation_named(activation), output_named(output));
  require(values(weights).size() == architecture.weight_count(),
          "the number of weights does not suit the sizes of the layers");
  return {architecture, {values(weights).begin(), values(weights).end()}, shares};
}

py::tuple network_fields(const Network& network) {
  const Architecture& shape = network.architecture;
  return py::make_tuple(shape.sizes(), name(shape.activation()), name(shape.output()),
                        to_array(network.weights), network.shares);
}

Ensemble make_ensemble(const std::vector<Network>& networks, const std::array<Numbers, 4>& scalings,
                       bool single) {
  return {networks,
          {scalings[0], scalings[1]},
          {scalings[2], scalings[3]},
          single ? Precision::float32 : Precision::float64};
}

py::tuple ensemble_fields(const Ensemble& ensemble) {
  const Scaling &in = ensemble.input_scaling(), &out = ensemble.output_scaling();
  return py::make_tuple(std::vector(ensemble.networks()),
                        py::make_tuple(in.offsets, in.scales, out.offsets, out.scales),
                        ensemble.precision() == Precision::float32);
}

/// Pickles an object as its constructor's arguments.
py::tuple reduce(py::handle self) {
  return py::make_tuple(py::type::of(self), self.attr("fields")());
}

using HistoryFields = std::tuple<Numbers, Numbers, std::string, int, bool, Numbers, Numbers,
                                 std::uint64_t, std::uint64_t>;

Fit make_fit(const Ensemble& ensemble, const std::vector<HistoryFields>& histories, double rows,
             const Numbers& means, const Numbers& variances) {
  Fit fit{ensemble, {}, {rows, means, variances}};
  for (const auto& [losses, scores, solver, stop, precise, velocities, squares, steps, seen] :
       histories) {
    fit.histories.push_back({losses, scores, solver_named(solver), Stop(stop), precise, velocities,
                             squares, steps, seen});
  }
  return fit;
}

py::tuple fit_fields(const Fit& fit) {
  py::list histories;
  for (const auto& [losses, scores, solver, stop, precise, velocities, squares, steps, seen] :
       fit.histories) {
    histories.append(py::make_tuple(losses, scores, name(solver), int(stop), precise, velocities,
                                    squares, steps, seen));
  }
  const auto& [rows, means, variances] = fit.provisional;
  return py::make_tuple(Ensemble(fit.ensemble), histories, rows, means, variances);
}

}  // namespace

void bind_nn(py::module_ module) {
  py::class_<Network>(module, "Network")
      .def(py::init(&make_network))
      .def("fields", network_fields)
      .def("__reduce__", reduce)
      .def("gradient", gradient)
      .def("jacobian", jacobian);
  py::class_<Ensemble>(module, "Ensemble")
      .def(py::init(&make_ensemble))
      .def("fields", ensemble_fields)
      .def("__reduce__", reduce)
      .def("member", &Ensemble::member);
  py::class_<History>(module, "History")
      .def_readonly("losses", &History::losses)
      .def_readonly("validation_scores", &History::validation_scores)
      .def_readonly("rows_seen", &History::rows_seen)
      .def_property_readonly("solver", [](const History& history) { return name(history.solver); })
      .def_property_readonly("stop", [](const History& history) { return name(history.stop); });
  py::class_<Fit>(module, "Fit")
      .def(py::init(&make_fit))
      .def("fields", fit_fields)
      .def("__reduce__", reduce)
      .def_readonly("ensemble", &Fit::ensemble)
      .def_readonly("histories", &Fit::histories);
  module.def("fit", fit);
  module.def("make_model", [](const Ensemble& ensemble, const etalonic::Output* output) {
    return output ? make_model(ensemble, *output) : make_model(ensemble);
  });
}

}  // namespace etalonic::bindings
