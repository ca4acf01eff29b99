// Dense linear algebra for the perceptrons.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

#include "runtime/aligned.hpp"
#include "simd/dispatch.hpp"

namespace etalonic::simd {

/// The length of a row of `count` values that kernels may read and write in whole vectors.
template <class T>
constexpr std::size_t padded(std::size_t count) noexcept {
  constexpr std::size_t step = max_vector_bytes / sizeof(T);
  return (count + step - 1) / step * step;
}

enum class Update { assign, add, subtract };

/// Memory that may be needed next. It is only prefetched, so the addresses need not be valid.
struct Upcoming {
  std::uintptr_t first = 0, end = 0;
};

/// c = a b, where a is rows x depth with any strides and the rows of b and c are padded.
template <class T>
struct Product {
  std::size_t rows, columns, depth;
  const T* a;
  std::size_t a_row_stride, a_depth_stride;
  const T* b;
  std::size_t b_stride;
  T* c;
  std::size_t c_stride;
  Update update = Update::assign;
  Upcoming upcoming{};  ///< Some is fetched on the way, while the arithmetic hides it.
};

template <class T>
struct DenseOps {
  void (*multiply)(const Product<T>& product) noexcept;
  T (*dot)(const T* a, const T* b, std::size_t count) noexcept;
  /// to += factor * from
  void (*add_scaled)(T factor, const T* from, T* to, std::size_t count) noexcept;
};

using DenseKernels = std::tuple<DenseOps<float>, DenseOps<double>>;
ETALONIC_DECLARE_KERNELS(DenseKernels, dense_kernels)

template <class T>
const DenseOps<T>& dense() {
  return std::get<DenseOps<T>>(dense_kernels());
}

}  // namespace etalonic::simd
