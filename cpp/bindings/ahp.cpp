#include <algorithm>

#include "binding.hpp"
#include "etalonic/ahp/assessment.hpp"
#include "etalonic/ahp/synthesis.hpp"
#include "etalonic/names.hpp"

namespace etalonic::bindings {
namespace {

using Doubles = Array<double>;
using Name = std::string_view;

// In the order of the enumerations.
constexpr Name methods[]{"eigenvector", "geometric_mean"};
constexpr Name tables[]{"alonso_lamata", "saaty1980", "saaty2005", "donegan_dodd"};
constexpr Name modes[]{"distributive", "ideal", "product"};

ahp::Options options(Name method, Name table) {
  return {named<ahp::Method>(methods, method, "method"),
          named<ahp::RandomIndex>(tables, table, "random_index")};
}

ahp::Mode mode(Name name) { return named<ahp::Mode>(modes, name, "mode"); }

py::tuple fields(const ahp::Priorities& result) {
  return py::make_tuple(to_array(result.weights), result.lambda_max, result.consistency_ratio,
                        tables[std::size_t(result.options.random_index)]);
}

py::tuple priorities(const Doubles& judgments, Name method, Name table) {
  const auto matrix = view(judgments);
  return fields(without_gil([&] { return ahp::priorities(matrix, options(method, table)); }));
}

py::tuple stack_priorities(const Doubles& stack, Name method, Name table, int n_jobs) {
  const auto rows = view(stack);
  const std::size_t count = rows.rows() / std::max<std::size_t>(1, rows.columns());
  Doubles weights({count, rows.columns()}), lambda_max(count), ratios(count);
  const ahp::StackResults results{
      mutable_view(weights), {lambda_max.mutable_data(), count}, {ratios.mutable_data(), count}};
  const ahp::Options used = without_gil(
      [&] { return ahp::priorities(rows, results, options(method, table), execution(n_jobs)); });
  return py::make_tuple(weights, lambda_max, ratios, tables[std::size_t(used.random_index)]);
}

py::dict assess(const Doubles& judgments, Name method, Name table, std::size_t count) {
  const auto matrix = view(judgments);
  const auto result =
      without_gil([&] { return ahp::assess(matrix, options(method, table), count); });
  py::list repairs;
  for (const auto& [row, column, judgment, suggestion, ratio] : result.repairs) {
    repairs.append(py::make_tuple(row, column, judgment, suggestion, ratio));
  }
  py::object competence = py::none();
  if (const auto& c = result.competence) {
    competence = py::make_tuple(c->gradations, c->relative_error, c->accuracy_class,
                                to_array(c->lower), to_array(c->upper), c->discriminating);
  }
  return py::dict("priorities"_a = fields(result.priorities), "repairs"_a = repairs,
                  "competence"_a = competence, "completed"_a = to_array(result.completed),
                  "redundancy"_a = result.redundancy, "geometric_index"_a = result.geometric_index,
                  "log_covariance"_a = to_array(result.log_covariance),
                  "consistent"_a = result.consistent);
}

}  // namespace

void bind_ahp(py::module_ module) {
  module.def("priorities", priorities);
  module.def("stack_priorities", stack_priorities);
  module.def("assess", assess);
  module.def("reconcile",
             [](const Doubles& cells) { return to_array(ahp::reconcile(view(cells))); });
  module.def("measured_weights", [](const Doubles& measured, bool higher_is_better) {
    return to_array(ahp::measured_weights(values(measured), higher_is_better));
  });
  module.def("scores", [](const Doubles& weights, Name name) {
    return to_array(ahp::scores(view(weights), mode(name)));
  });
  module.def("totals", [](const Doubles& scores, Name name) {
    return to_array(ahp::totals(view(scores), mode(name)));
  });
  module.def("synthesize", [](const Doubles& criteria, const Doubles& alternatives, Name name) {
    return to_array(ahp::synthesize(values(criteria), view(alternatives), mode(name)));
  });
  module.def("aggregate", [](const Doubles& stack, const Doubles& experts) {
    return to_array(ahp::aggregate(view(stack), values(experts)));
  });
  module.def("consensus", [](const Doubles& weights, const Doubles& experts) {
    return ahp::consensus(view(weights), values(experts));
  });
}

}  // namespace etalonic::bindings
