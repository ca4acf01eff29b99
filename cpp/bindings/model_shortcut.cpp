// Model.predict for a few rows, where a Python frame would cost more than the prediction.
#include "binding.hpp"
#include "etalonic/model.hpp"

namespace etalonic::bindings {
namespace {

/// An array of one or two dimensions, made without pybind11's vectors for shape and strides.
py::array new_array(py::dtype type, std::size_t rows, std::size_t columns = 1) {
  const auto& numpy = py::detail::npy_api::get();
  const Py_intptr_t shape[] = {Py_intptr_t(rows), Py_intptr_t(columns)};
  PyObject* array =
      numpy.PyArray_NewFromDescr_(numpy.PyArray_Type_, type.release().ptr(), columns > 1 ? 2 : 1,
                                  shape, nullptr, nullptr, 0, nullptr);
  if (!array) throw py::error_already_set();
  return py::reinterpret_steal<py::array>(array);
}

/// labels.take(classes), where unknown_class picks the last label.
py::array take(const py::array& labels, std::span<const std::int32_t> classes) {
  py::array answers = new_array(labels.dtype(), classes.size());
  const bool objects = labels.dtype().kind() == 'O';
  const auto bytes = std::size_t(labels.itemsize());
  auto* to = static_cast<char*>(answers.mutable_data());
  for (const std::int32_t index : classes) {
    const auto place = std::size_t(index == unknown_class ? labels.size() - 1 : index);
    std::memcpy(to, static_cast<const char*>(labels.data()) + place * bytes, bytes);
    if (objects) Py_INCREF(*reinterpret_cast<PyObject**>(to));
    to += bytes;
  }
  return answers;
}

/// The answer, or nothing where the general method must take over.
template <class T>
py::object predict_few(py::handle self, const py::array& X) {
  static PyObject* const core_name = PyUnicode_InternFromString("core");
  static PyObject* const answers_name = PyUnicode_InternFromString("_answers");
  constexpr std::size_t most_rows = 1024;
  constexpr double longest_with_gil = 20'000;  // nanoseconds
  thread_local Workspace workspace;

  const py::object core = py::getattr(self, core_name);
  const Model& model = core.cast<const Model&>();
  const Output& output = model.output();
  const MatrixView<const T> rows(static_cast<const T*>(X.data()), std::size_t(X.shape()[0]),
                                 std::size_t(X.shape()[1]));
  const std::size_t count = rows.rows(), outputs = output.names.size();
  if (count > most_rows || double(count) * model.row_nanoseconds() > longest_with_gil) return {};
  if (output.answer == Answer::quantities) {
    py::array scores = new_array(py::dtype::of<T>(), count, outputs);
    model.predict(rows, {{static_cast<T*>(scores.mutable_data()), count, outputs}}, workspace);
    return scores;
  }
  if (!output.one_class()) return {};
  std::int32_t classes[most_rows];
  model.predict(rows, {.classes = {classes, count}}, workspace);
  return take(py::getattr(self, answers_name), {classes, count});
}

py::object try_shortcut(py::handle self, py::handle argument) {
  // A subclass, such as a masked array, may mean something else by its values.
  if (Py_TYPE(argument.ptr()) != py::detail::npy_api::get().PyArray_Type_) return {};
  const auto X = py::reinterpret_borrow<py::array>(argument);
  if (X.ndim() != 2 || !(X.flags() & py::detail::npy_api::NPY_ARRAY_ALIGNED_)) return {};
  if (Array<float>::check_(X)) return predict_few<float>(self, X);
  if (Array<double>::check_(X)) return predict_few<double>(self, X);
  return {};
}

PyObject* call(PyObject* general, PyObject* const* arguments, Py_ssize_t count,
               PyObject* keywords) {
  if (count == 2 && !keywords) {
    try {
      if (py::object answer = try_shortcut(arguments[0], arguments[1])) {
        return answer.release().ptr();
      }
    } catch (const std::exception&) {
      // The general method meets the same fault, and reports it with the column's name.
    }
  }
  return PyObject_Vectorcall(general, arguments, std::size_t(count), keywords);
}

}  // namespace

py::object with_shortcut(const py::function& predict) {
  static const std::string manual =
      "predict(self, X, *, n_jobs=None)\n--\n\n" + std::string(py::str(predict.attr("__doc__")));
  static PyMethodDef method{"predict", PyCFunction(reinterpret_cast<void (*)()>(call)),
                            METH_FASTCALL | METH_KEYWORDS, manual.c_str()};
  const auto function = py::reinterpret_steal<py::object>(PyCFunction_New(&method, predict.ptr()));
  return py::reinterpret_steal<py::object>(PyInstanceMethod_New(function.ptr()));
}

}  // namespace etalonic::bindings
