#include "etalonic/model.hpp"

#include <pybind11/native_enum.h>
#include <pybind11/stl/filesystem.h>

#include "binding.hpp"
#include "pixels.hpp"

namespace etalonic::bindings {

py::object with_shortcut(const py::function& predict);

namespace {

void translate_file_error(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  }
}

void bind_schema(py::module_ module) {
  py::native_enum<Answer>(module, "Answer", "enum.Enum")
      .value("quantities", Answer::quantities)
      .value("probabilities", Answer::probabilities)
      .value("memberships", Answer::memberships)
      .value("labels", Answer::labels)
      .finalize();
  py::native_enum<LabelType>(module, "LabelType", "enum.Enum")
      .value("text", LabelType::text)
      .value("integer", LabelType::integer)
      .value("real", LabelType::real)
      .value("boolean", LabelType::boolean)
      .finalize();
  py::class_<Output>(module, "Output")
      .def(py::init<Answer, std::vector<std::string>, LabelType, std::string, double>())
      .def_readonly("answer", &Output::answer)
      .def_readonly("names", &Output::names)
      .def_readonly("label_type", &Output::label_type)
      .def_readonly("target", &Output::target)
      .def_readonly("unknown_below", &Output::unknown_below);
}

// Inputs and features cross as tuples, in the order of their fields.
using InputFields = std::tuple<std::string, std::vector<std::string>, double, double>;
using FeatureFields = std::tuple<std::size_t, std::size_t, std::optional<std::size_t>,
                                 std::optional<std::pair<double, double>>, std::optional<double>,
                                 double, double, std::string>;

std::vector<Input> to_inputs(const std::vector<InputFields>& tuples) {
  std::vector<Input> inputs;
  for (const auto& [name, categories, low, high] : tuples) {
    inputs.push_back({name, categories, low, high});
  }
  return inputs;
}

std::vector<Feature> to_features(const std::vector<FeatureFields>& tuples) {
  std::vector<Feature> features;
  for (const auto& [input, lag, category, range, impute, offset, scale, name] : tuples) {
    features.push_back({input, lag, category, {}, impute, offset, scale, name});
    if (range) features.back().range = {range->first, range->second};
  }
  return features;
}

py::list input_tuples(const std::vector<Input>& inputs) {
  py::list tuples;
  for (const auto& [name, categories, low, high] : inputs) {
    tuples.append(py::make_tuple(name, py::tuple(py::cast(categories)), low, high));
  }
  return tuples;
}

py::list feature_tuples(const Model& model) {
  py::list tuples;
  for (const auto& [input, lag, category, range, impute, offset, scale, name] : model.features()) {
    py::object ends = py::none();
    if (range) ends = py::make_tuple(range->low, range->high);
    tuples.append(py::make_tuple(input, lag, category, ends, impute, offset, scale, name));
  }
  return tuples;
}

using Wanted = std::array<bool, 3>;

/// Scores, classes and statuses. Those that are not wanted have no rows.
template <class T, class Source>
py::tuple run(const Model& model, const Source& source, std::size_t count, Wanted wanted,
              int n_jobs) {
  Array<T> scores({wanted[0] ? count : 0, model.output().names.size()});
  Array<std::int32_t> classes(py::ssize_t(wanted[1] ? count : 0));
  Array<std::uint8_t> status(py::ssize_t(wanted[2] ? count : 0));
  const Results<T> results{
      mutable_view(scores),
      {classes.mutable_data(), std::size_t(classes.size())},
      {reinterpret_cast<Status*>(status.mutable_data()), std::size_t(status.size())}};
  without_gil([&] { model.predict(source, results, execution(n_jobs)); });
  return py::make_tuple(scores, classes, status);
}

void bind_tiles(py::class_<Model> model_class) {
  model_class.def("with_tiles", [](const Model& model, const iei::TileEncoder& encoder,
                                   const Array<double>& centres, const Array<double>& scales,
                                   std::vector<double> radii) {
    return model.with_tiles({encoder, to_matrix(centres), to_matrix(scales), std::move(radii)});
  });
  model_class.def("tiles", [](const Model& model) -> py::object {
    if (!model.tiles()) return py::none();
    const auto& [height, width, channels, depth, ignore_rotation] =
        model.tiles()->encoder.settings();
    return py::make_tuple(height, width, channels, int(depth), ignore_rotation);
  });
  model_class.def_property_readonly("may_be_unknown", [](const Model& model) {
    return model.output().unknown_below > Output{}.unknown_below ||
           (model.tiles() && !model.tiles()->radii.empty());
  });
  model_class.def("predict_tiles",
                  [](const Model& model, const py::array& pixels, Wanted wanted, int n_jobs) {
                    const ImageView image = image_view(pixels);
                    return run<double>(model, image, model.tile_count(image), wanted, n_jobs);
                  });
}

template <class T>
void bind_rows(py::module_ module, py::class_<Model> model_class) {
  model_class.def("predict", [](const Model& model, const Array<T>& X, Wanted wanted, int n_jobs) {
    return run<T>(model, view(X), view(X).rows(), wanted, n_jobs);
  });
  model_class.def("predict_columns", [](const Model& model, const std::vector<Array<T>>& arrays,
                                        Wanted wanted, int n_jobs) {
    const auto rows = std::size_t(arrays.at(0).size());
    std::vector<const T*> starts;
    for (const Array<T>& column : arrays) {
      require(std::size_t(column.size()) == rows, "the columns differ in length");
      starts.push_back(column.data());
    }
    return run<T>(model, Columns<T>{starts, rows}, rows, wanted, n_jobs);
  });
  model_class.def("fitted_on",
                  [](const Model& model, const Array<T>& X, const std::vector<std::string>& names) {
                    std::vector<Input> inputs = inputs_of(view(X));
                    for (std::size_t i = 0; i < names.size(); ++i) inputs.at(i).name = names[i];
                    return model.with_inputs(std::move(inputs), model.features());
                  });
  module.def("inputs_of", [](const Array<T>& X) { return input_tuples(inputs_of(view(X))); });
  module.def("make_features", [](const Array<T>& X, const std::vector<FeatureFields>& tuples) {
    const std::vector<Feature> features = to_features(tuples);
    const auto rows = view(X);
    Array<T> result({rows.rows(), features.size()});
    const auto out = mutable_view(result);
    without_gil([&] { make_features(features, rows, 0, out); });
    return result;
  });
}

}  // namespace

void bind_model(py::module_ module) {
  py::register_local_exception_translator(translate_file_error);
  bind_schema(module);
  using Released = py::call_guard<py::gil_scoped_release>;
  const auto to_json = [](const Model& model) {
    return py::bytes(without_gil([&] { return model.to_json(execution(1)); }));
  };
  const auto from_json = [](std::string_view text) { return Model::from_json(text, execution(1)); };
  const auto load = [](const std::filesystem::path& path) {
    return Model::load(path, execution(1));
  };
  const auto save = [](const Model& model, const std::filesystem::path& path) {
    model.save(path, execution(1));
  };
  py::class_<Model> model_class(module, "Model");
  model_class.def_static("load", load, Released())
      .def_static("from_json", from_json, Released())
      .def("save", save, Released())
      .def("to_json", to_json)
      .def(py::pickle(to_json, [](const py::bytes& text) { return Model::from_json(text); }))
      .def_property_readonly("kind", &Model::kind)
      .def_property_readonly("output", &Model::output)
      .def_property_readonly("metadata", &Model::metadata)
      .def("inputs", [](const Model& model) { return input_tuples(model.inputs()); })
      .def("features", feature_tuples)
      .def("with_inputs",
           [](const Model& model, const std::vector<InputFields>& inputs,
              const std::vector<FeatureFields>& features) {
             return model.with_inputs(to_inputs(inputs), to_features(features));
           })
      .def("with_output", &Model::with_output)
      .def("with_metadata", &Model::with_metadata)
      .def("choose", [](const Model& model, const Array<double>& scores) {
        return model.choose(values(scores));
      });
  bind_tiles(model_class);
  bind_rows<float>(module, model_class);
  bind_rows<double>(module, model_class);
  module.def("with_shortcut", with_shortcut);
}

}  // namespace etalonic::bindings
