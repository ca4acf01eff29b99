#include <functional>
#include <mutex>

#include "binding.hpp"
#include "etalonic/learner.hpp"

namespace etalonic::bindings {
namespace {

using Column = std::pair<std::string, std::vector<std::string>>;

/// Reads or sets each option by its Python name.
void for_each_option(auto& options, auto visit) {
  visit("delay", options.delay);
  visit("held", options.held);
  visit("first_guess", options.first_guess);
  visit("hidden_layer_sizes", options.online.hidden_layer_sizes);
  visit("learning_rate", options.online.learning_rate);
  visit("drift", options.online.drift);
  visit("integral_gain", options.online.integral_gain);
  visit("derivative_gain", options.online.derivative_gain);
  visit("smoothing", options.online.smoothing);
  visit("seed", options.online.seed);
}

LearnerOptions options_of(const py::dict& given) {
  LearnerOptions options;
  for_each_option(options,
                  [&](const char* name, auto& option) { read_option(given, name, option); });
  std::string law(name(options.online.law));
  read_option(given, "law", law);
  options.online.law = nn::law_named(law);
  return options;
}

/// A learner that Python threads may share. The lock is only ever awaited without the GIL.
class Shared {
 public:
  explicit Shared(Learner learner) : learner_(std::move(learner)) {}

  template <class Call>
  auto use(Call call) {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) without_gil([&] { lock.lock(); });
    return call(learner_);
  }

 private:
  Learner learner_;
  std::mutex mutex_;
};

auto create(const std::vector<Column>& columns, std::string target, const py::dict& given) {
  std::vector<Input> inputs;
  for (const auto& [name, categories] : columns) inputs.push_back({name, categories});
  Lags lags;
  read_option(given, "lags", lags.inputs);
  read_option(given, "past_results", lags.results);
  return std::make_unique<Shared>(Learner(inputs, std::move(target), lags, options_of(given)));
}

auto resume(const Model& saved) { return std::make_unique<Shared>(Learner::resume(saved)); }

/// An array for each field of Estimate.
py::tuple track(Shared& shared, const Array<double>& X, const Array<double>& y) {
  const MatrixView<const double> rows = view(X);
  const std::span<const double> results = values(y);
  require(results.size() == rows.rows(), "there must be a result, or NaN, for each row");
  Array<double> predictions(y.size()), baselines(y.size());
  Array<std::uint8_t> status(y.size());
  Array<bool> new_results(y.size()), learned(y.size());
  const auto out =
      std::tuple(predictions.mutable_data(), baselines.mutable_data(), status.mutable_data(),
                 new_results.mutable_data(), learned.mutable_data());
  const Execution how = execution(1);
  shared.use([&](Learner& learner) {
    const py::gil_scoped_release released;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      if (row % 256 == 255) how.progress(0);
      const Estimate estimate = learner.update(rows.row(row), results[row]);
      std::get<0>(out)[row] = estimate.prediction;
      std::get<1>(out)[row] = estimate.baseline;
      std::get<2>(out)[row] = std::uint8_t(estimate.status);
      std::get<3>(out)[row] = estimate.new_result;
      std::get<4>(out)[row] = estimate.learned;
    }
  });
  return py::make_tuple(predictions, baselines, status, new_results, learned);
}

}  // namespace

void bind_online(py::module_ module) {
  const auto saved = [](Shared& self) { return self.use(std::mem_fn(&Learner::model)); };
  py::class_<Shared>(module, "Learner")
      .def(py::init(&create))
      .def(py::init([](const Model& trained, const py::dict& given) {
        return std::make_unique<Shared>(Learner(trained, options_of(given)));
      }))
      .def_static("resume", resume)
      .def_static("can_resume", Learner::can_resume)
      .def(py::pickle(saved, &resume))
      .def("track", track)
      .def("update",
           [](Shared& self, const Array<double>& readings, double result) {
             return self
                 .use([&](Learner& learner) { return learner.update(values(readings), result); })
                 .prediction;
           })
      .def("model", saved)
      .def("networks", [](Shared& self) { return self.use(std::mem_fn(&Learner::networks)); })
      .def("describe", [](Shared& self) {
        return self.use([](const Learner& learner) {
          py::dict options("law"_a = name(learner.options().online.law));
          for_each_option(learner.options(),
                          [&](const char* name, auto& option) { options[name] = option; });
          std::vector<Column> columns;
          for (const Input& input : learner.inputs()) {
            columns.emplace_back(input.name, input.categories);
          }
          return py::make_tuple(columns, learner.target(), options);
        });
      });
}

}  // namespace etalonic::bindings
