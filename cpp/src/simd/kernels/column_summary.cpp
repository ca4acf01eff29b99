#include "simd/column_summary.hpp"

#include "simd/tier_begin.hpp"

#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

template <class T>
bool widen_ranges(Patch<T> patch, double* low, double* high) noexcept {
  constexpr T largest = T(std::min<double>(std::numeric_limits<T>::max(), max_magnitude));
  bool usable = true;
  for (std::size_t column = 0; column < patch.columns; column += lanes<T>) {
    const std::size_t count = std::min(lanes<T>, patch.columns - column);
    Vector<T> least = load_up_to(patch.data + column, count), most = least, zero_unless_nan{};
    for (std::size_t row = 0; row < patch.rows; ++row) {
      const Vector<T> values = load_up_to(patch.row(row) + column, count);
      least = min(least, values);
      most = max(most, values);
      if constexpr (std::is_floating_point_v<T>) zero_unless_nan += values - values;
    }
    if constexpr (std::is_floating_point_v<T>) {
      const Vector<T> magnitude = max(-least, most) + zero_unless_nan;
      usable &= std::popcount(at_most_bits(magnitude, splat(largest))) == lanes<T>;
    }
    T lows[lanes<T>], highs[lanes<T>];
    store(lows, least);
    store(highs, most);
    for (std::size_t lane = 0; lane < count; ++lane) {
      low[column + lane] = min<double>(low[column + lane], lows[lane]);
      high[column + lane] = max<double>(high[column + lane], highs[lane]);
    }
  }
  return usable;
}

template <class T>
void sum_columns(Patch<T> patch, double* sums) noexcept {
  if constexpr (std::is_floating_point_v<T>) {
    for (std::size_t column = 0; column < patch.columns; ++column) {
      sums[column] = patch.data[column];
    }
  } else {
    constexpr std::size_t width = lanes<std::int32_t>;
    for (std::size_t column = 0; column < patch.columns; column += width) {
      const std::size_t count = std::min(width, patch.columns - column);
      Vector<std::int32_t> totals{};
      for (std::size_t row = 0; row < patch.rows; ++row) {
        totals += load_widened(patch.row(row) + column, count);
      }
      for (std::size_t lane = 0; lane < count; ++lane) sums[column + lane] = totals[lane];
    }
  }
}

bool add_with_carry(double* sums, double* carry, std::size_t count) noexcept {
  Vector<double> largest_error{};
  for (std::size_t first = 0; first < count; first += lanes<double>) {
    const std::size_t left = count - first;
    const Vector<double> a = load_up_to(sums + first, left), b = load_up_to(carry + first, left);
    // Knuth's two-sum: total + error is exactly a + b.
    const Vector<double> total = a + b, b_taken = total - a;
    const Vector<double> error = (a - (total - b_taken)) + (b - b_taken);
    store_up_to(sums + first, total, left);
    store_up_to(carry + first, error, left);
    largest_error = max(largest_error, max(error, -error));
  }
  return sum(largest_error) > 0;
}

}  // namespace

constinit const ColumnSummaryKernels column_summary_kernels{
    {widen_ranges<std::uint8_t>, widen_ranges<std::uint16_t>, widen_ranges<float>,
     widen_ranges<double>},
    {sum_columns<std::uint8_t>, sum_columns<std::uint16_t>, sum_columns<float>,
     sum_columns<double>},
    add_with_carry};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
