#include "simd/dense.hpp"

#include "simd/tier_begin.hpp"

#include "simd/dot.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

// A tile of the product stays in registers: 32 of them with AVX-512, otherwise 16.
constexpr std::size_t max_width = vector_bytes == 64 ? 4 : 3;
constexpr std::size_t max_height(std::size_t width) {
  return std::min<std::size_t>(10, (vector_bytes == 64 ? 24 : 12) / width);
}

template <class T, std::size_t height, std::size_t width>
void multiply_tile(const Product<T>& p, std::size_t row, std::size_t column,
                   std::uintptr_t& fetched) noexcept {
  Vector<T> sums[height][width];
#pragma GCC unroll 24
  for (std::size_t i = 0; i < height * width; ++i) sums[i / width][i % width] = Vector<T>{};
  const T* a = p.a + row * p.a_row_stride;
  const T* b = p.b + column;
  const std::uintptr_t end = p.upcoming.end;
  std::uintptr_t next = fetched;
  for (std::size_t left = p.depth; left > 0; --left, a += p.a_depth_stride, b += p.b_stride) {
    if (width == max_width && next < end) {
      __builtin_prefetch(reinterpret_cast<const void*>(next));
      __builtin_prefetch(reinterpret_cast<const void*>(next + max_vector_bytes));
      next += 2 * max_vector_bytes;
    }
    Vector<T> across[width];
#pragma GCC unroll 4
    for (std::size_t j = 0; j < width; ++j) across[j] = load(b + j * lanes<T>);
#pragma GCC unroll 10
    for (std::size_t i = 0; i < height; ++i) {
      const Vector<T> factor = splat(a[i * p.a_row_stride]);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < width; ++j) {
        sums[i][j] = multiply_add(factor, across[j], sums[i][j]);
      }
    }
  }
  fetched = next;
  const std::size_t stride = p.c_stride;
  const auto write = [&](auto updated) {
    T* to = p.c + row * stride + column;
#pragma GCC unroll 10
    for (std::size_t i = 0; i < height; ++i, to += stride) {
#pragma GCC unroll 4
      for (std::size_t j = 0; j < width; ++j)
        store(to + j * lanes<T>, updated(sums[i][j], to + j * lanes<T>));
    }
  };
  if (p.update == Update::assign) return write([&](Vector<T> value, const T*) { return value; });
  const Vector<T> sign = splat<T>(p.update == Update::add ? 1 : -1);
  write([&](Vector<T> value, const T* old) { return multiply_add(sign, value, load(old)); });
}

template <class T, std::size_t width, std::size_t... heights>
void multiply_panel(const Product<T>& p, std::size_t column, std::uintptr_t& fetched,
                    std::index_sequence<heights...>) noexcept {
  static constexpr std::array tiles{multiply_tile<T, heights + 1, width>...};
  for (std::size_t row = 0; row < p.rows;) {
    // The last two tiles share their rows evenly: a low tile waits on its own sums.
    const std::size_t left = p.rows - row, most = tiles.size();
    const std::size_t height = left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
    tiles[height - 1](p, row, column, fetched);
    row += height;
  }
}

template <class T, std::size_t width = max_width>
void multiply_from(const Product<T>& p, std::size_t column, std::size_t vectors) noexcept {
  std::uintptr_t fetched = p.upcoming.first;
  // Likewise, a last panel of one vector is avoided.
  for (; vectors >= width && (width < 3 || vectors != width + 1); vectors -= width) {
    multiply_panel<T, width>(p, column, fetched, std::make_index_sequence<max_height(width)>{});
    column += width * lanes<T>;
  }
  if constexpr (width > 1) multiply_from<T, width - 1>(p, column, vectors);
}

template <class T>
void multiply(const Product<T>& p) noexcept {
  multiply_from(p, 0, (p.columns + lanes<T> - 1) / lanes<T>);
}

template <class T>
void add_scaled(T factor, const T* from, T* to, std::size_t count) noexcept {
  std::size_t i = 0;
  for (; i + lanes<T> <= count; i += lanes<T>) {
    store(to + i, multiply_add(splat(factor), load(from + i), load(to + i)));
  }
  if (const std::size_t left = count - i) {
    const auto last =
        multiply_add(splat(factor), load_first(from + i, left), load_first(to + i, left));
    store_first(to + i, last, left);
  }
}

template <class T>
constexpr DenseOps<T> ops{multiply<T>, dot<T>, add_scaled<T>};

}  // namespace

constinit const DenseKernels dense_kernels{ops<float>, ops<double>};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
