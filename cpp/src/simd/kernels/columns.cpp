#include "simd/columns.hpp"

#include "simd/tier_begin.hpp"

#include "simd/partial.hpp"
#include "simd/transpose.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

template <class To, class V>
inline auto converted(V values) noexcept {
  return __builtin_convertvector(values, VectorOf<To, sizeof(V) / sizeof(Lane<V>)>);
}

template <class Wide, class From>
inline Vector<Wide> load_wide(const From* from, std::size_t count) noexcept {
  if (count == lanes<Wide>) return converted<Wide>(load<From, lanes<Wide>>(from));
  if constexpr (std::is_same_v<Wide, From>) {
    return load_part(from, count);
  } else {
    return converted<Wide>(halves(load_part(from, count)).low);
  }
}

template <class V, class To>
inline void store_column(V values, std::size_t column, Standardizer<Lane<V>> scaling,
                         To* to) noexcept {
  if (scaling.offsets) values = (values - scaling.offsets[column]) * scaling.factors[column];
  store(to, converted<To>(values));
}

template <class From, class To, class Wide = std::common_type_t<From, To>>
void gather(const MatrixView<const From>& table, std::span<const std::uint32_t> rows,
            Standardizer<Wide> scaling, To* out, std::size_t stride) noexcept {
  constexpr std::size_t side = lanes<Wide>;
  const std::size_t columns = table.columns(), last = rows.size() - 1;
  const std::size_t length = (last / lanes<To> + 1) * lanes<To>;
  for (std::size_t first = 0; first < length; first += side) {
    const From* from[side];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < side; ++i) from[i] = &table(rows[std::min(first + i, last)], 0);

    for (std::size_t column = 0; column < columns; column += side) {
      const std::size_t count = std::min(side, columns - column);
      if (count == 1) {
        Vector<Wide> values{};
#pragma GCC unroll 16
        for (std::size_t i = 0; i < side; ++i) values[i] = from[i][column];
        store_column(values, column, scaling, out + column * stride + first);
        continue;
      }
      Vector<Wide> square[side];
#pragma GCC unroll 16
      for (std::size_t i = 0; i < side; ++i) square[i] = load_wide<Wide>(from[i] + column, count);
      transpose(square);
#pragma GCC unroll 16
      for (std::size_t j = 0; j < side; ++j) {
        if (j < count)
          store_column(square[j], column + j, scaling, out + (column + j) * stride + first);
      }
    }
  }
}

template <class From, class To, class Wide = std::common_type_t<From, To>>
void standardize(std::span<const From> row, Standardizer<Wide> scaling, To* out) noexcept {
  for (std::size_t i = 0; i < row.size(); i += lanes<Wide>) {
    const auto values = load_wide<Wide>(&row[i], std::min(lanes<Wide>, row.size() - i));
    store(out + i, converted<To>((values - load(scaling.offsets + i)) * load(scaling.factors + i)));
  }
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
constexpr ColumnOps<From, To> ops{gather<From, To>, standardize<From, To>};

}  // namespace

constinit const ColumnKernels column_kernels{ops<float, float>,
                                             ops<float, double>,
                                             ops<double, float>,
                                             ops<double, double>,
                                             MomentOps<float>{add_moments<float>},
                                             MomentOps<double>{add_moments<double>}};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
