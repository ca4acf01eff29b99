// What every binding file shares: array views, execution settings and the list of registrars.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>
#include <variant>
#include <vector>

#include "etalonic/error.hpp"
#include "etalonic/execution.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::bindings {

namespace py = pybind11;
using namespace py::literals;

/// A C-ordered array. pybind11 copies other layouts, and converts only where NumPy deems it safe.
template <class T>
using Array = py::array_t<T, py::array::c_style>;

template <class T>
MatrixView<const T> view(const Array<T>& array) {
  require(array.ndim() == 2, "expected a two-dimensional array");
  return {array.data(), std::size_t(array.shape(0)), std::size_t(array.shape(1))};
}

template <class T>
MatrixView<T> mutable_view(Array<T>& array) {
  const MatrixView<const T> shape = view(array);
  return {array.mutable_data(), shape.rows(), shape.columns()};
}

template <class T>
std::span<const T> values(const Array<T>& array) {
  return {array.data(), std::size_t(array.size())};
}

template <class T>
Array<T> to_array(const std::vector<T>& vector) {
  return Array<T>(py::ssize_t(vector.size()), vector.data());
}

template <class T>
Array<T> to_array(const Matrix<T>& matrix) {
  return Array<T>({matrix.rows(), matrix.columns()}, matrix.data());
}

template <class T>
Matrix<T> to_matrix(const Array<T>& array) {
  Matrix<T> matrix(view(array).rows(), view(array).columns());
  std::copy_n(array.data(), array.size(), matrix.data());
  return matrix;
}

/// The array must be C-ordered float32 or float64, because the result points into it.
inline std::variant<MatrixView<const double>, MatrixView<const float>> float_rows(
    const py::array& array) {
  if (Array<float>::check_(array)) return view(py::reinterpret_borrow<Array<float>>(array));
  require(Array<double>::check_(array), "expected a C-ordered array of float32 or float64");
  return view(py::reinterpret_borrow<Array<double>>(array));
}

/// Sets the option from the entry of that name, if there is one.
template <class T>
void read_option(const py::dict& given, const char* name, T& option) try {
  if (given.contains(name)) option = given[name].cast<T>();
} catch (const py::cast_error&) {
  throw InputError(name + (" cannot be " + std::string(py::repr(given[name]))));
}

/// Settings for a call made without the GIL: n_jobs as in joblib (-1 is every core), Ctrl-C, and a
/// callable that is told the share of work done. The callable must outlive the call.
Execution execution(int n_jobs, py::handle progress = {});

/// Makes one core call without the GIL.
template <class Call>
auto without_gil(Call&& call) {
  const py::gil_scoped_release released;
  return call();
}

void bind_runtime(py::module_ module);
void bind_hamming(py::module_ module);
void bind_sweep_blocks(py::module_ module);
void bind_sweep(py::module_ module);
void bind_containers(py::module_ module);
void bind_trees(py::module_ module);
void bind_images(py::module_ module);
void bind_nn(py::module_ module);
void bind_online(py::module_ module);
void bind_fuzzy(py::module_ module);
void bind_ahp(py::module_ module);
void bind_model(py::module_ module);

}  // namespace etalonic::bindings
