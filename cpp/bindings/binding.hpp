// What every binding file shares: array views, execution settings and the list of registrars.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>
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
