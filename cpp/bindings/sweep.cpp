#include "etalonic/iei/sweep.hpp"

#include <algorithm>

#include "etalonic/iei/separability.hpp"
#include "rows.hpp"

namespace etalonic::bindings {
namespace {

using namespace iei;

/// Rows that a Python object streams or distributes.
class PythonSource final : public ClassSource {
 public:
  explicit PythonSource(py::handle passes) : ClassSource(shapes(passes)), passes_(passes) {}

  std::vector<ColumnSummary> summarize(std::size_t base, const Execution& how) const override {
    return call<std::vector<ColumnSummary>>("summarize", base, how);
  }
  std::vector<ColumnCounts> count(const ToleranceFields& fields,
                                  const Execution& how) const override {
    return call<std::vector<ColumnCounts>>("count", fields, how);
  }
  DistanceHistograms measure(const DistancePlan& plan, const Execution& how) const override {
    return call<DistanceHistograms>("measure", plan, how);
  }

 private:
  static std::vector<Shape> shapes(py::handle passes) {
    std::vector<Shape> result;
    for (const py::handle shape : passes.attr("shapes")) {
      const auto [rows, columns] = shape.cast<std::pair<std::size_t, std::size_t>>();
      result.push_back({rows, columns});
    }
    return result;
  }

  template <class Result, class Argument>
  Result call(const char* pass, const Argument& argument, const Execution& how) const {
    const py::gil_scoped_acquire held;
    const py::cpp_function progress([&how](double done) { how.progress(done); });
    return passes_.attr(pass)(Argument(argument), progress).template cast<Result>();
  }

  py::handle passes_;
};

template <class Item, class T>
Array<T> column(const std::vector<Item>& items, T Item::* member) {
  Array<T> array(py::ssize_t(items.size()));
  std::ranges::transform(items, array.mutable_data(), member);
  return array;
}

py::dict point(const SweepPoint& x) {
  return py::dict("delta"_a = x.delta, "level"_a = x.level, "criterion"_a = x.criterion,
                  "compactness"_a = x.compactness, "radii"_a = py::tuple(py::cast(x.radii)));
}

py::dict by_level(const std::vector<SweepPoint>& points) {
  Matrix<std::int64_t> radii(points.size(), points.front().radii.size());
  for (std::size_t i = 0; i < points.size(); ++i) std::ranges::copy(points[i].radii, &radii(i, 0));
  return py::dict("level"_a = column(points, &SweepPoint::level),
                  "delta"_a = column(points, &SweepPoint::delta),
                  "criterion"_a = column(points, &SweepPoint::criterion),
                  "compactness"_a = column(points, &SweepPoint::compactness),
                  "radii"_a = to_array(radii));
}

py::tuple container(const SweptClass& x) {
  return py::make_tuple(
      py::dict("reference"_a = to_array(x.reference).view("bool"), "radius"_a = x.ball.radius,
               "neighbour"_a = x.neighbour, "centre_distance"_a = x.centre_distance,
               "criterion"_a = x.ball.criterion, "d1"_a = x.ball.d1, "beta"_a = x.ball.beta,
               "compactness"_a = x.ball.compactness(x.centre_distance),
               "frequencies"_a = to_array(x.frequencies),
               "switched"_a = to_array(x.switched).view("intp")),
      py::dict("criterion"_a = column(x.by_radius, &Ball::criterion),
               "d1"_a = column(x.by_radius, &Ball::d1),
               "beta"_a = column(x.by_radius, &Ball::beta)));
}

py::dict fields(const Sweep& x) {
  py::list containers;
  for (const SweptClass& each : x.classes) containers.append(container(each));
  return py::dict("deltas"_a = to_array(x.deltas), "levels"_a = to_array(x.levels),
                  "centre"_a = to_array(x.centre), "scale"_a = to_array(x.scale),
                  "surface"_a = to_array(x.surface), "by_level"_a = by_level(x.by_level),
                  "customary"_a = point(x.customary), "containers"_a = containers,
                  "best"_a = x.best ? py::object(point(*x.best)) : py::none());
}

py::dict fields(const Separability& x) {
  return py::dict("separable"_a = x.separable, "accuracy"_a = x.accuracy, "chance"_a = x.chance,
                  "margin"_a = x.margin, "by_class"_a = py::tuple(py::cast(x.by_class)),
                  "rows"_a = x.rows);
}

std::vector<Rows> rows_of_each(const std::vector<py::array>& arrays) {
  std::vector<Rows> classes;
  for (const py::array& array : arrays) classes.push_back(rows_of(array));
  return classes;
}

SweepOptions options(const Array<double>& deltas, const Array<double>& levels, std::size_t base,
                     const Array<double>& scale, std::string_view criterion, std::size_t budget) {
  const auto copy = [](const Array<double>& x) {
    return std::vector(x.data(), x.data() + x.size());
  };
  return {copy(deltas), copy(levels), base, copy(scale), criterion_named(criterion), budget};
}

}  // namespace

void bind_sweep(py::module_ module) {
  module.attr("max_grid_points") = max_grid_points;
  module.attr("default_memory_budget") = SweepOptions{}.memory_budget;
  module.attr("min_rows_to_check") = min_rows_to_check;
  py::class_<SweepOptions>(module, "Options").def(py::init(&options));
  module.def("in_memory", [](const std::vector<py::array>& arrays, const SweepOptions& settings,
                             int n_jobs, py::handle progress) {
    const std::vector<Rows> classes = rows_of_each(arrays);
    return fields(
        without_gil([&] { return sweep(classes, settings, execution(n_jobs, progress)); }));
  });
  module.def("separability", [](const std::vector<py::array>& arrays, const SweepOptions& settings,
                                int n_jobs, py::handle progress) {
    const std::vector<Rows> classes = rows_of_each(arrays);
    return fields(
        without_gil([&] { return separability(classes, settings, execution(n_jobs, progress)); }));
  });
  module.def("in_passes",
             [](py::handle passes, const SweepOptions& settings, int n_jobs, py::handle progress) {
               const PythonSource source(passes);
               return fields(without_gil(
                   [&] { return sweep(source, settings, execution(n_jobs, progress)); }));
             });
}

}  // namespace etalonic::bindings
