#pragma once

#include "binding.hpp"
#include "etalonic/iei/labelled_rows.hpp"

namespace etalonic::bindings {

/// `rows` must be C-ordered float32 or float64, because the result points into it.
inline iei::LabelledRows labelled_rows(const py::array& rows, const Array<std::int32_t>& labels,
                                       std::size_t classes) {
  if (Array<float>::check_(rows)) return {view(Array<float>(rows)), values(labels), classes};
  require(Array<double>::check_(rows), "expected C-ordered rows of float32 or float64");
  return {view(Array<double>(rows)), values(labels), classes};
}

}  // namespace etalonic::bindings
