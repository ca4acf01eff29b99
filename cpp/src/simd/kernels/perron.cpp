#include "simd/perron.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

using Values = Vector<double>;
constexpr std::size_t width = lanes<double>;

inline Values magnitude(Values values) noexcept {
  return Values(Vector<std::int64_t>(values) & std::numeric_limits<std::int64_t>::max());
}

template <std::size_t from, std::size_t... lane>
inline Values zip(Values a, Values b, std::index_sequence<lane...>) noexcept {
  return __builtin_shufflevector(a, b, (from + lane / 2 + lane % 2 * width)...);
}

inline void transpose(Values (&rows)[width]) noexcept {
  constexpr std::make_index_sequence<width> every_lane;
#pragma GCC unroll 4
  for (int round = 0; round < std::countr_zero(width); ++round) {
    Values zipped[width];
    for (std::size_t i = 0; i < width / 2; ++i) {
      zipped[2 * i] = zip<0>(rows[i], rows[i + width / 2], every_lane);
      zipped[2 * i + 1] = zip<width / 2>(rows[i], rows[i + width / 2], every_lane);
    }
    for (std::size_t i = 0; i < width; ++i) rows[i] = zipped[i];
  }
}

/// Puts each of `count` matrices in a lane. Spare lanes repeat the last matrix.
void interleave(const double* matrices, std::size_t count, std::size_t cells,
                Values* panel) noexcept {
  for (std::size_t cell = 0; cell < cells; cell += width) {
    Values block[width];
    for (std::size_t lane = 0; lane < width; ++lane) {
      const double* from = matrices + std::min(lane, count - 1) * cells + cell;
      block[lane] = cell + width <= cells ? load(from) : load_first(from, cells - cell);
    }
    transpose(block);
    for (std::size_t i = 0; i < width; ++i) panel[cell + i] = block[i];
  }
}

/// A bit for each lane whose matrix needs no reconciling.
std::uint64_t reciprocal_lanes(const Values* panel, std::size_t n, double max_cell) noexcept {
  Values error{}, least = splat(1.0), greatest = least;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i; j < n; ++j) {
      const Values cell = panel[i * n + j];
      error += magnitude(cell * panel[j * n + i] - 1);  // a sum, unlike a maximum, keeps NaN
      least = min(least, cell);
      greatest = max(greatest, cell);
    }
  }
  return at_most_bits(error, splat(perron_tolerance)) & at_most_bits(splat(1 / max_cell), least) &
         at_most_bits(greatest, splat(max_cell));
}

template <std::size_t rows>
inline void multiply_rows(const Values* panel, std::size_t n, const Values* in,
                          Values* out) noexcept {
  Values sums[rows]{};
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = 0; i < rows; ++i) sums[i] = multiply_add(panel[i * n + j], in[j], sums[i]);
  }
  for (std::size_t i = 0; i < rows; ++i) out[i] = sums[i];
}

/// The last block of rows overlaps the one before, which is cheaper than single rows.
template <std::size_t rows = 8>
inline void multiply_panel(const Values* panel, std::size_t n, const Values* in,
                           Values* out) noexcept {
  if constexpr (rows > 1) {
    if (n < rows || (rows == 8 && (n - 1) % 8 < 4)) {
      return multiply_panel<rows / 2>(panel, n, in, out);
    }
  }
  for (std::size_t next = 0; next < n; next += rows) {
    const std::size_t first = std::min(next, n - rows);
    multiply_rows<rows>(panel + first * n, n, in, out + first);
  }
}

/// Fetches the next matrices a little at each step, so that memory and arithmetic overlap.
struct Prefetcher {
  const double* values;
  std::size_t count;
  std::size_t done = 0;

  void advance() noexcept {
    for (const std::size_t end = std::min(count, done + count / 12); done < end; done += 8) {
      __builtin_prefetch(values + done, 0, 2);
    }
  }
};

/// Writes the results of the `pending` lanes, each as it settles, so that none depends on another.
void solve_panel(const Values* panel, std::uint64_t pending, Prefetcher ahead,
                 MatrixView<double> weights, double* lambda_max) noexcept {
  const std::size_t n = weights.columns();
  Values current[max_interleaved_items], next[max_interleaved_items];
  for (std::size_t i = 0; i < n; ++i) current[i] = panel[i * n];
  for (std::size_t step = 0; pending && step < perron_steps; step += 2) {
    multiply_panel(panel, n, current, next);
    ahead.advance();
    multiply_panel(panel, n, next, current);
    ahead.advance();
    Values before{}, after{};
    for (std::size_t i = 0; i < n; ++i) before += next[i], after += current[i];
    const Values growth = after / before, scale = 1 / after;
    Values excess = splat(-1.0);
    for (std::size_t i = 0; i < n; ++i) {
      excess =
          max(excess, magnitude(current[i] - growth * next[i]) - perron_tolerance * current[i]);
      current[i] *= scale;
    }
    std::uint64_t settled = pending & at_most_bits(excess, Values{});
    for (pending ^= settled; settled; settled &= settled - 1) {
      const auto lane = std::size_t(std::countr_zero(settled));
      for (std::size_t i = 0; i < n; ++i) weights(lane, i) = current[i][lane];
      lambda_max[lane] = growth[lane];
    }
  }
}

void solve_stack(MatrixView<const double> stack, double max_cell, MatrixView<double> weights,
                 double* lambda_max) noexcept {
  const std::size_t n = stack.columns(), cells = n * n;
  Values panel[max_interleaved_items * max_interleaved_items];
  for (std::size_t first = 0; first < weights.rows(); first += width) {
    const std::size_t count = std::min(width, weights.rows() - first);
    const std::size_t following = std::min(width, weights.rows() - first - count);
    const double* matrices = stack.data() + first * cells;
    interleave(matrices, count, cells, panel);
    for (std::size_t lane = 0; lane < count; ++lane) lambda_max[first + lane] = NAN;
    solve_panel(panel, reciprocal_lanes(panel, n, max_cell) & ((1U << count) - 1),
                {matrices + count * cells, following * cells}, weights.block(first, count),
                lambda_max + first);
  }
}

template <std::size_t rows>
inline void dot_rows(MatrixView<const double> matrix, const double* vector,
                     double* product) noexcept {
  const std::size_t spare = matrix.columns() % width, whole = matrix.columns() - spare;
  Values sums[rows]{};
  for (std::size_t j = 0; j < whole; j += width) {
    for (std::size_t i = 0; i < rows; ++i) {
      sums[i] = multiply_add(load(&matrix(i, j)), load(vector + j), sums[i]);
    }
  }
  for (std::size_t i = 0; i < rows; ++i) {
    if (spare) sums[i] += load_first(&matrix(i, whole), spare) * load_first(vector + whole, spare);
    product[i] = sum(sums[i]);
  }
}

void multiply(MatrixView<const double> matrix, const double* vector, double* product) noexcept {
  std::size_t i = 0;
  for (; i + 4 <= matrix.rows(); i += 4) dot_rows<4>(matrix.block(i, 4), vector, product + i);
  for (; i < matrix.rows(); ++i) dot_rows<1>(matrix.block(i, 1), vector, product + i);
}

}  // namespace

constinit const PerronKernels perron_kernels{solve_stack, multiply};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
