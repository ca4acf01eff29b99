#include "simd/filter.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t step = lanes<double>;

template <std::size_t... lane>
inline Doubles add_pairs(Doubles a, Doubles b, std::index_sequence<lane...>) noexcept {
  return __builtin_shufflevector(a, b, 2 * lane...) +
         __builtin_shufflevector(a, b, 2 * lane + 1 ...);
}

/// For as many vectors as there are lanes, lane i is the sum of vector i.
template <std::size_t count>
inline Doubles sums_of(const Doubles* vectors) noexcept {
  if constexpr (count == 1) {
    return *vectors;
  } else {
    return add_pairs(sums_of<count / 2>(vectors), sums_of<count / 2>(vectors + count / 2),
                     std::make_index_sequence<step>{});
  }
}

/// Each value left of the diagonal square serves twice: in its row's sum and in its column's.
template <std::size_t height>
[[gnu::always_inline]] inline void direct_rows(double* covariance, const FilterVectors& vectors,
                                               std::size_t first) noexcept {
  const std::size_t length = padded<double>(first + 1), square = length - padded<double>(1);
  const double *pending = vectors.pending, *jacobian = vectors.jacobian;
  double *direction = vectors.direction, *rows = covariance + covariance_row(first);
  Doubles down[height], slopes[height], row_sums[height];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < height; ++i) {
    down[i] = splat(-pending[first + i]);
    slopes[i] = splat(jacobian[first + i]);
    row_sums[i] = Doubles{};
  }
  const auto settle = [&](std::size_t column, auto mirrored) {
    const Doubles across = load(pending + column), slopes_across = load(jacobian + column);
    const bool opens = !mirrored && first == square;  // no row before has reached these columns
    Doubles column_sums[2]{opens ? Doubles{} : load(direction + column)};  // two hide the latency
#pragma GCC unroll 8
    for (std::size_t i = 0; i < height; ++i) {
      const Doubles settled = multiply_add(down[i], across, load(rows + i * length + column));
      store(rows + i * length + column, settled);
      column_sums[i % 2] = multiply_add(slopes[i], settled, column_sums[i % 2]);
      if constexpr (mirrored) row_sums[i] = multiply_add(slopes_across, settled, row_sums[i]);
    }
    store(direction + column, column_sums[0] + column_sums[1]);
  };
  for (std::size_t column = 0; column < square; column += step) settle(column, std::true_type{});
  for (std::size_t column = square; column < length; column += step) {
    settle(column, std::false_type{});
  }
  if (square == 0) return;
  if constexpr (height == 1) {
    direction[first] += sum(row_sums[0]);
  } else {
    store(direction + first, load(direction + first) + sums_of<height>(row_sums));
  }
}

void direct(double* covariance, const FilterVectors& vectors) noexcept {
  const std::size_t count = vectors.count;
  std::size_t row = 0;
  for (; row + step <= count; row += step) direct_rows<step>(covariance, vectors, row);
  for (; row < count; ++row) direct_rows<1>(covariance, vectors, row);
}

Projections project(const FilterVectors& vectors) noexcept {
  Doubles direction{}, trace{}, integral{}, change{};
  for (std::size_t i = 0; i < vectors.count; i += step) {
    const Doubles slopes = load(vectors.jacobian + i);
    direction = multiply_add(slopes, load(vectors.direction + i), direction);
    trace = multiply_add(slopes, load(vectors.trace + i), trace);
    integral = multiply_add(slopes, load(vectors.integral + i), integral);
    change = multiply_add(slopes, load(vectors.change + i), change);
  }
  return {sum(direction), sum(trace), sum(integral), sum(change)};
}

void move(const FilterVectors& shared_vectors, const Move& shared_move) noexcept {
  const FilterVectors vectors = shared_vectors;  // copies, which the stores cannot alias
  const Move by = shared_move;
  for (std::size_t i = 0; i < vectors.count; i += step) {
    const Doubles direction = load(vectors.direction + i), integral = load(vectors.integral + i);
    const Doubles now = direction * by.step, change = now - load(vectors.step + i);
    const Doubles total = now + integral * by.integral_gain + change * by.derivative_gain;
    store(vectors.weights + i, load(vectors.weights + i) + total);
    store(vectors.step + i, now);
    store(vectors.change + i, change);
    store(vectors.integral + i, integral + (now - integral) * by.leak);
    store(vectors.trace + i, load(vectors.trace + i) * by.trace_decay + direction * by.trace);
    store(vectors.pending + i, direction * by.pending);
  }
}

}  // namespace

constinit const FilterKernels filter_kernels{direct, project, move};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
