// Masks of the rows above each of a forest's limits. Include it inside a tier's region.
#pragma once

namespace etalonic::simd::ETALONIC_TIER {
namespace {

using Bits = Vector<std::uint64_t>;
constexpr std::size_t parts = sizeof(RowMask) / vector_bytes;

inline Bits part(const RowMask& mask, std::size_t index) noexcept {
  return load(mask.words + index * lanes<std::uint64_t>);
}

inline void set_part(RowMask& mask, std::size_t index, Bits bits) noexcept {
  store(mask.words + index * lanes<std::uint64_t>, bits);
}

inline std::uint64_t at_most(const double* values, double limit) noexcept {
  std::uint64_t bits = 0;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < 64; i += lanes<double>) {
    bits |= at_most_bits(load(values + i), splat(limit)) << i;
  }
  return bits;
}

/// How many of a run of rising limits the value exceeds; 0 for NaN.
inline std::size_t count_exceeded(const double* limits, double value) noexcept {
  std::uint32_t reached = 1U << run_length;
  const Vector<double> least = splat(-std::numeric_limits<double>::infinity());
  const Vector<double> values = max(splat(value), least);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < run_length; i += lanes<double>) {
    reached |= at_most_bits(values, load(limits + i)) << i;
  }
  return std::countr_zero(reached);
}

/// Past this many limits, a search for each value beats comparing with them all.
inline bool searched(const LimitColumn& column) noexcept {
  return column.limits.size() > 3 * lanes<double>;
}

/// Fills one word of the column's masks, or marks each row's rank there. Returns the missing rows.
inline std::uint64_t mask_word(const double* values, const LimitColumn& column, RowMask* masks,
                               std::size_t word) noexcept {
  const std::uint64_t present = at_most(values, std::numeric_limits<double>::infinity());
  if (searched(column)) {
    const double* limits = column.limits.data();
    std::size_t runs[64]{};
    for (std::size_t first = 0; first < column.run_ends.size(); first += run_length) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 64; ++i) {
        runs[i] += count_exceeded(&column.run_ends[first], values[i]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; ++i) {
      const std::size_t first = runs[i] * run_length;
      masks[first + count_exceeded(limits + first, values[i])].words[word] |= std::uint64_t{1} << i;
    }
  } else {
    for (std::size_t i = 0; i < column.limits.size(); ++i) {
      masks[i + 1].words[word] = present & ~at_most(values, column.limits[i]);
    }
  }
  return masks[0].words[word] = ~present;
}

template <class T>
bool mask_group(MatrixView<const T> rows, std::span<const LimitColumn> columns,
                RowMask* masks) noexcept {
  for (const LimitColumn& column : columns) {
    if (searched(column)) {
      std::fill_n(masks + column.first_mask, column.limits.size() + 1, RowMask{});
    }
  }
  std::uint64_t missing = 0;
  alignas(64) double values[64]{};
  for (std::size_t first = 0; first < rows.rows(); first += 64) {
    const std::size_t count = std::min<std::size_t>(64, rows.rows() - first);
    for (const LimitColumn& column : columns) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) values[i] = rows(first + i, column.feature);
      missing |= mask_word(values, column, masks + column.first_mask, first / 64);
    }
  }
  for (const LimitColumn& column : columns) {
    if (!searched(column)) continue;
    RowMask* above = masks + column.first_mask + 1;
    Bits higher[parts]{};
    for (std::size_t i = column.limits.size(); i-- > 0;) {
      for (std::size_t p = 0; p < parts; ++p) set_part(above[i], p, higher[p] |= part(above[i], p));
    }
  }
  return missing;
}

/// Takes the columns in groups whose masks stay in the cache.
template <class T>
bool mask_rows(MatrixView<const T> rows, std::span<const LimitColumn> columns,
               RowMask* masks) noexcept {
  constexpr std::size_t group_masks = (128 << 10) / sizeof(RowMask);
  masks[no_rows] = {};
  bool missing = false;
  for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
    while (end < columns.size() &&
           columns[end].first_mask < columns[first].first_mask + group_masks) {
      ++end;
    }
    missing |= mask_group(rows, columns.subspan(first, end - first), masks);
  }
  return missing;
}

}  // namespace
}  // namespace etalonic::simd::ETALONIC_TIER
