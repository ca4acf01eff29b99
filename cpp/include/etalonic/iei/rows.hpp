#pragma once

#include <cstddef>
#include <type_traits>

#include "etalonic/matrix.hpp"

namespace etalonic::iei {

/// A block of one class's rows in memory that the caller owns: any number type, any strides.
struct Rows {
  enum class Kind { unsigned_integer, signed_integer, floating };

  const std::byte* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::ptrdiff_t row_stride = 0;     ///< In bytes; it may be negative.
  std::ptrdiff_t column_stride = 0;  ///< Likewise.
  Kind kind = Kind::unsigned_integer;
  std::size_t value_bytes = 1;  ///< 1, 2, 4 or 8; floating values take 4 or 8.

  Rows() = default;
  template <class T>
    requires std::is_arithmetic_v<T>
  Rows(MatrixView<T> view) noexcept
      : data(reinterpret_cast<const std::byte*>(view.data())),
        rows(view.rows()),
        columns(view.columns()),
        row_stride(std::ptrdiff_t(view.stride() * sizeof(T))),
        column_stride(sizeof(T)),
        kind(std::is_floating_point_v<T> ? Kind::floating
             : std::is_signed_v<T>       ? Kind::signed_integer
                                         : Kind::unsigned_integer),
        value_bytes(sizeof(T)) {}
  template <class T>
  Rows(const Matrix<T>& matrix) noexcept : Rows(matrix.view()) {}

  const std::byte* at(std::size_t row, std::size_t column) const noexcept {
    return data + std::ptrdiff_t(row) * row_stride + std::ptrdiff_t(column) * column_stride;
  }

  /// The rows from `first` on, at most `count` of them.
  Rows block(std::size_t first, std::size_t count) const noexcept {
    Rows part = *this;
    part.data = at(first, 0);
    part.rows = count < rows - first ? count : rows - first;
    return part;
  }

  /// The columns from `first` on, at most `count` of them.
  Rows stripe(std::size_t first, std::size_t count) const noexcept {
    Rows part = *this;
    part.data = at(0, first);
    part.columns = count < columns - first ? count : columns - first;
    return part;
  }
};

}  // namespace etalonic::iei
