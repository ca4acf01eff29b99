#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace etalonic {

/// Rows of adjacent values in memory that the caller owns.
template <class T>
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(T* data, std::size_t rows, std::size_t columns) noexcept
      : MatrixView(data, rows, columns, columns) {}
  /// `stride` counts values from the start of one row to the start of the next.
  MatrixView(T* data, std::size_t rows, std::size_t columns, std::size_t stride) noexcept
      : data_(data), rows_(rows), columns_(columns), stride_(stride) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  MatrixView(MatrixView<Mutable> other) noexcept
      : MatrixView(other.data(), other.rows(), other.columns(), other.stride()) {}

  T* data() const noexcept { return data_; }
  std::size_t rows() const noexcept { return rows_; }
  std::size_t columns() const noexcept { return columns_; }
  std::size_t stride() const noexcept { return stride_; }

  T& operator()(std::size_t row, std::size_t column) const noexcept {
    return data_[row * stride_ + column];
  }
  std::span<T> row(std::size_t index) const noexcept { return {data_ + index * stride_, columns_}; }
  MatrixView block(std::size_t first_row, std::size_t count) const noexcept {
    return {data_ + first_row * stride_, count, columns_, stride_};
  }

 private:
  T* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
};

/// A row-major matrix that owns its values.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, T fill = T{})
      : values_(rows * columns, fill), rows_(rows), columns_(columns) {}

  T* data() noexcept { return values_.data(); }
  const T* data() const noexcept { return values_.data(); }
  std::size_t rows() const noexcept { return rows_; }
  std::size_t columns() const noexcept { return columns_; }
  std::span<T> values() noexcept { return values_; }
  std::span<const T> values() const noexcept { return values_; }

  MatrixView<T> view() noexcept { return {data(), rows_, columns_}; }
  MatrixView<const T> view() const noexcept { return {data(), rows_, columns_}; }
  operator MatrixView<T>() noexcept { return view(); }
  operator MatrixView<const T>() const noexcept { return view(); }

  T& operator()(std::size_t row, std::size_t column) noexcept { return view()(row, column); }
  const T& operator()(std::size_t row, std::size_t column) const noexcept {
    return view()(row, column);
  }
  std::span<T> row(std::size_t index) noexcept { return view().row(index); }
  std::span<const T> row(std::size_t index) const noexcept { return view().row(index); }

  bool operator==(const Matrix&) const = default;

 private:
  std::vector<T> values_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

}  // namespace etalonic
