#include "simd/columns.hpp"

#include "simd/tier_begin.hpp"

#include "simd/precision.hpp"
#include "simd/transpose.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// Turns `count` columns of a vector's worth of rows, from `column` on, into rows of `out`.
template <bool scaled, class From, class To, class Wide>
[[gnu::always_inline]] inline void gather_square(const From* table, std::size_t table_stride,
                                                 const std::uint32_t* rows, std::size_t column,
                                                 std::size_t count, Standardizer<Wide> scaling,
                                                 To* out, std::size_t stride) noexcept {
  constexpr std::size_t side = lanes<Wide>;
  Vector<Wide> square[side];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < side; ++i) {
    square[i] = load_wide<Wide>(table + column + rows[i] * table_stride, count);
    if (scaled)
      square[i] = (square[i] - load(scaling.offsets + column)) * load(scaling.factors + column);
  }
  transpose(square);
  out += column * stride;
#pragma GCC unroll 16
  for (std::size_t j = 0; j < side; ++j, out += stride) {
    if (j == count) break;
    store(out, converted<To>(square[j]));
  }
}

template <bool scaled, class From, class To, class Wide>
void gather_rows(const MatrixView<const From>& table, std::span<const std::uint32_t> rows,
                 Standardizer<Wide> scaling, To* out, std::size_t stride) noexcept {
  constexpr std::size_t side = lanes<Wide>;
  const From* const values = table.data();
  const std::size_t columns = table.columns(), step = table.stride(), last = rows.size() - 1;
  const std::size_t length = (last / lanes<To> + 1) * lanes<To>;
  for (std::size_t first = 0; first < length; first += side, out += side) {
    std::uint32_t filled_up[side];
    const std::uint32_t* some = filled_up;
    if (first + side <= rows.size()) {
      some = &rows[first];
    } else {
      for (std::size_t i = 0; i < side; ++i) filled_up[i] = rows[std::min(first + i, last)];
    }
    std::size_t column = 0;
    for (; column + side <= columns; column += side) {
      gather_square<scaled>(values, step, some, column, side, scaling, out, stride);
    }
    if (column + 1 < columns) {
      gather_square<scaled>(values, step, some, column, columns - column, scaling, out, stride);
    } else if (column < columns) {  // a lone column, such as the usual target
#pragma GCC unroll 16
      for (std::size_t i = 0; i < side; ++i) {
        const Wide value = values[some[i] * step + column];
        out[column * stride + i] =
            To(scaled ? (value - scaling.offsets[column]) * scaling.factors[column] : value);
      }
    }
  }
}

template <class From, class To, class Wide = std::common_type_t<From, To>>
void gather(const MatrixView<const From>& table, std::span<const std::uint32_t> rows,
            Standardizer<Wide> scaling, To* out, std::size_t stride) noexcept {
  scaling.offsets ? gather_rows<true>(table, rows, scaling, out, stride)
                  : gather_rows<false>(table, rows, scaling, out, stride);
}

template <class From>
void add_moments(const MatrixView<const From>& table, std::span<const std::uint32_t> rows,
                 const double* weights, const double* centres, double* sums,
                 double* squares) noexcept {
  constexpr std::size_t cached_rows = 32;
  for (std::size_t first = 0; first < rows.size(); first += cached_rows) {
    const auto some = rows.subspan(first, std::min(cached_rows, rows.size() - first));
    for (std::size_t j = 0; j < table.columns(); j += lanes<double>) {
      const std::size_t count = std::min(lanes<double>, table.columns() - j);
      Vector<double> total{}, square{};
      for (const std::uint32_t row : some) {
        const auto deviation = load_wide<double>(&table(row, j), count) - load(centres + j);
        const auto weighted = weights ? deviation * weights[row] : deviation;
        total += weighted;
        square += weighted * deviation;
      }
      store(sums + j, load(sums + j) + total);
      store(squares + j, load(squares + j) + square);
    }
  }
}

template <class From, class To>
constexpr ColumnOps<From, To> ops{gather<From, To>};

}  // namespace

constinit const ColumnKernels column_kernels{ops<float, float>,
                                             ops<float, double>,
                                             ops<double, float>,
                                             ops<double, double>,
                                             MomentOps<float>{add_moments<float>},
                                             MomentOps<double>{add_moments<double>}};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
