#pragma once

#include "binding.hpp"
#include "etalonic/iei/rows.hpp"

namespace etalonic::bindings {

/// A view of a two-dimensional array of native numbers, with whatever strides it has.
inline iei::Rows rows_of(const py::array& array) {
  using enum iei::Rows::Kind;
  const char kind = array.dtype().kind();
  require(array.ndim() == 2 && std::string_view("buif").find(kind) != std::string_view::npos &&
              array.dtype().attr("isnative").cast<bool>(),
          "expected a two-dimensional array of native numbers");
  iei::Rows rows;
  rows.data = static_cast<const std::byte*>(array.data());
  rows.rows = std::size_t(array.shape(0));
  rows.columns = std::size_t(array.shape(1));
  rows.row_stride = array.strides(0);
  rows.column_stride = array.strides(1);
  rows.kind = kind == 'f' ? floating : kind == 'i' ? signed_integer : unsigned_integer;
  rows.value_bytes = std::size_t(array.itemsize());
  return rows;
}

}  // namespace etalonic::bindings
