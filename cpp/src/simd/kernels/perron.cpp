#include "simd/perron.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

constexpr std::size_t width = lanes<double>;
constexpr std::uint64_t all_lanes = (1U << width) - 1;

inline Doubles magnitude(Doubles values) noexcept {
  return Doubles(Vector<std::int64_t>(values) & std::numeric_limits<std::int64_t>::max());
}

template <std::size_t from, std::size_t... lane>
inline Doubles zip(Doubles a, Doubles b, std::index_sequence<lane...>) noexcept {
  return __builtin_shufflevector(a, b, (from + lane / 2 + lane % 2 * width)...);
}

inline void transpose(Doubles (&rows)[width]) noexcept {
  constexpr std::make_index_sequence<width> every_lane;
#pragma GCC unroll 4
  for (int round = 0; round < std::countr_zero(width); ++round) {
    Doubles zipped[width];
    for (std::size_t i = 0; i < width / 2; ++i) {
      zipped[2 * i] = zip<0>(rows[i], rows[i + width / 2], every_lane);
      zipped[2 * i + 1] = zip<width / 2>(rows[i], rows[i + width / 2], every_lane);
    }
    for (std::size_t i = 0; i < width; ++i) rows[i] = zipped[i];
  }
}

/// Puts each of `count` matrices in a lane. Spare lanes repeat the last matrix.
void interleave(const double* matrices, std::size_t count, std::size_t cells,
                Doubles* panel) noexcept {
  const double* from[width];
  for (std::size_t lane = 0; lane < width; ++lane) {
    from[lane] = matrices + std::min(lane, count - 1) * cells;
  }
  std::size_t cell = 0;
  for (; cell + width <= cells; cell += width) {
    Doubles block[width];
    for (std::size_t lane = 0; lane < width; ++lane) block[lane] = load(from[lane] + cell);
    transpose(block);
#pragma GCC unroll 8  // as a loop it becomes a copy through memory
    for (std::size_t i = 0; i < width; ++i) panel[cell + i] = block[i];
  }
  for (; cell < cells; ++cell) {
    Doubles last{};
    for (std::size_t lane = 0; lane < width; ++lane) last[lane] = from[lane][cell];
    panel[cell] = last;
  }
}

/// A bit for each lane where a cell is in range and its mirror image is its reciprocal.
inline std::uint64_t mirrored(Doubles cell, Doubles mirror, double max_cell) noexcept {
  return at_most_bits(magnitude(cell * mirror - 1), splat(perron_tolerance)) &
         at_most_bits(splat(1 / max_cell), cell) & at_most_bits(cell, splat(max_cell));
}

std::uint64_t reciprocal_lanes(const Doubles* panel, std::size_t n, double max_cell) noexcept {
  std::uint64_t sound = all_lanes;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i; j < n; ++j) {
      sound &= mirrored(panel[i * n + j], panel[j * n + i], max_cell);
    }
  }
  return sound;
}

/// Compares square blocks with their transposed mirror images; the last ones overlap.
bool is_reciprocal(MatrixView<const double> matrix, double max_cell) noexcept {
  const std::size_t n = matrix.rows();
  std::uint64_t sound = all_lanes;
  for (std::size_t down = 0; down < n && sound == all_lanes; down += width) {
    for (std::size_t across = down; across < n; across += width) {
      const std::size_t i = std::min(down, n - width), j = std::min(across, n - width);
      Doubles mirror[width];
      for (std::size_t k = 0; k < width; ++k) mirror[k] = load(&matrix(j + k, i));
      transpose(mirror);
      for (std::size_t k = 0; k < width; ++k) {
        sound &= mirrored(load(&matrix(i + k, j)), mirror[k], max_cell);
      }
    }
  }
  return sound == all_lanes;
}

template <std::size_t rows>
inline void multiply_rows(const Doubles* panel, std::size_t n, const Doubles* in,
                          Doubles* out) noexcept {
  Doubles sums[rows]{};
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = 0; i < rows; ++i) sums[i] = multiply_add(panel[i * n + j], in[j], sums[i]);
  }
  for (std::size_t i = 0; i < rows; ++i) out[i] = sums[i];
}

/// The last block of rows overlaps the one before, which is cheaper than single rows.
template <std::size_t rows = 8>
inline void multiply_panel(const Doubles* panel, std::size_t n, const Doubles* in,
                           Doubles* out) noexcept {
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
    for (const std::size_t end = std::min(count, done + count / 10); done < end; done += 8) {
      __builtin_prefetch(values + done, 0, 2);
    }
  }
};

/// Writes the results of the `pending` lanes, each as it settles, so that none depends on another.
void solve_panel(const Doubles* panel, std::uint64_t pending, Prefetcher ahead,
                 MatrixView<double> weights, double* lambda_max) noexcept {
  const std::size_t n = weights.columns();
  Doubles start[max_interleaved_items], once[max_interleaved_items], twice[max_interleaved_items];
  for (std::size_t i = 0; i < n; ++i) start[i] = panel[i * n];
  for (std::size_t step = 0; pending && step < perron_steps; step += 2) {
    multiply_panel(panel, n, start, once);
    ahead.advance();
    multiply_panel(panel, n, once, twice);
    ahead.advance();
    const Doubles growth = twice[0] / once[0], scale = 1 / twice[0];
    // The other eigenvalues of a reciprocal matrix are nearly imaginary, with squares from 0 to
    // about -6 (lambda_max - n). Adding half that range to the squared matrix centres them on 0.
    const Doubles shift = 3 * max(growth - double(n), Doubles{});
    Doubles excess = splat(-1.0), total{};
    for (std::size_t i = 0; i < n; ++i) {
      excess = max(excess, magnitude(twice[i] - growth * once[i]) - perron_tolerance * twice[i]);
      total += twice[i];
      start[i] = multiply_add(shift, start[i], twice[i]) * scale;
    }
    std::uint64_t settled = pending & at_most_bits(excess, Doubles{});
    for (pending ^= settled; settled; settled &= settled - 1) {
      const auto lane = std::size_t(std::countr_zero(settled));
      const double share = 1 / total[lane];
      for (std::size_t i = 0; i < n; ++i) weights(lane, i) = twice[i][lane] * share;
      lambda_max[lane] = growth[lane];
    }
  }
}

void solve_stack(MatrixView<const double> stack, double max_cell, MatrixView<double> weights,
                 double* lambda_max) noexcept {
  const std::size_t n = stack.columns(), cells = n * n;
  Doubles panel[max_interleaved_items * max_interleaved_items];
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

/// The products of as many rows as there are lanes. Transposing replaces their horizontal sums.
inline Doubles dot_rows(MatrixView<const double> matrix, std::size_t first,
                        const double* vector) noexcept {
  const std::size_t spare = matrix.columns() % width, whole = matrix.columns() - spare;
  const double* rows[width];
  for (std::size_t i = 0; i < width; ++i) {
    rows[i] = &matrix(std::min(first + i, matrix.rows() - 1), 0);
  }
  Doubles sums[width]{};
  for (std::size_t j = 0; j < whole; j += width) {
    for (std::size_t i = 0; i < width; ++i) {
      sums[i] = multiply_add(load(rows[i] + j), load(vector + j), sums[i]);
    }
  }
  for (std::size_t i = 0; spare && i < width; ++i) {
    sums[i] = multiply_add(load_first(rows[i] + whole, spare), load_first(vector + whole, spare),
                           sums[i]);
  }
  transpose(sums);
  for (std::size_t i = 1; i < width; ++i) sums[0] += sums[i];
  return sums[0];
}

void multiply(MatrixView<const double> matrix, const double* vector, double* product) noexcept {
  for (std::size_t i = 0; i < matrix.rows(); i += width) {
    const Doubles sums = dot_rows(matrix, i, vector);
    i + width <= matrix.rows() ? store(product + i, sums)
                               : store_first(product + i, sums, matrix.rows() - i);
  }
}

}  // namespace

constinit const PerronKernels perron_kernels{solve_stack, is_reciprocal, multiply};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
