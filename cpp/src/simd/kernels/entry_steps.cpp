#include "simd/entry_steps.hpp"

#include "simd/tier_begin.hpp"

#include "simd/widths.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

/// x - centre, with the relative error of a float even where the two nearly cancel.
template <class T>
inline Floats differences(const T* values, const Stripe& stripe, std::size_t column,
                          std::size_t left) noexcept {
  if constexpr (std::is_same_v<T, double>) {
    constexpr std::size_t half = lanes<double>;
    using Half = VectorOf<float, half>;
    const auto part = [&](std::size_t first) {
      const auto x = left > first ? load_up_to(values + first, left - first) : Vector<double>{};
      return __builtin_convertvector(x - load(stripe.centre + column + first), Half);
    };
    return [&]<std::size_t... lane>(std::index_sequence<lane...>) {
      return __builtin_shufflevector(part(0), part(half), lane...);
    }(std::make_index_sequence<lanes<float>>());
  } else {
    Floats x;
    if constexpr (std::is_same_v<T, float>)
      x = load_up_to(values, left);
    else
      x = __builtin_convertvector(load_widened(values, left), Floats);
    return x - load(stripe.centre_high + column) - load(stripe.centre_low + column);
  }
}

/// Estimates in floats, and decides in doubles only the few values that lie near a field's end.
template <class T>
void even_steps(Patch<T> patch, const Stripe& stripe, const EvenGrid& grid,
                std::uint8_t* steps) noexcept {
  const Floats offset = splat(grid.offset - grid.doubt), doubt = splat(2 * grid.doubt);
  const Floats lowest = splat(0.5F), highest = splat(float(grid.count) + 0.5F);
  const auto convert = [&](const T* values, std::uint8_t* out, std::size_t column,
                           std::size_t left) {
    const Floats difference = differences(values + column, stripe, column, left);
    const Floats deviation = Floats(Integers(difference) & 0x7fffffff);
    const Floats estimate = multiply_add(deviation, load(stripe.gain + column), offset);
    const Floats position = min(max(estimate, lowest), highest);
    const Integers step = __builtin_convertvector(position, Integers);
    store_narrowed(out + column, step);
    std::uint64_t doubtful =
        at_most_bits(__builtin_convertvector(step, Floats) + 1, position + doubt);
    for (; doubtful; doubtful &= doubtful - 1) [[unlikely]] {
      const std::size_t i = column + std::countr_zero(doubtful);
      if (i >= patch.columns) break;
      out[i] += std::abs(values[i] - stripe.centre[i]) > grid.deltas[out[i]] * stripe.scale[i];
    }
  };
  for (std::size_t row = 0; row < patch.rows; ++row, steps += stripe_columns) {
    std::size_t column = 0;
    for (; column + lanes<float> <= patch.columns; column += lanes<float>) {
      convert(patch.row(row), steps, column, lanes<float>);
    }
    if (column < patch.columns) convert(patch.row(row), steps, column, patch.columns - column);
  }
}

void unit_steps(Patch<std::uint8_t> patch, const Stripe& stripe, std::uint8_t first,
                std::uint8_t count, std::uint8_t* steps) noexcept {
  for (std::size_t column = 0; column < patch.columns; column += vector_bytes) {
    const auto floor = load(stripe.centre_floor + column);
    const auto ceiling = load(stripe.centre_ceiling + column);
    for (std::size_t row = 0; row < patch.rows; ++row) {
      const auto x = load_up_to(patch.row(row) + column, patch.columns - column);
      const auto deviation_rounded_up = max(x, ceiling) - min(x, floor);
      store(steps + row * stripe_columns + column,
            min(max(deviation_rounded_up, splat(first)) - first, splat(count)));
    }
  }
}

void count_entries(const std::uint8_t* steps, std::size_t rows, std::size_t columns,
                   std::uint16_t* entries) noexcept {
  for (; rows > 0; --rows, steps += stripe_columns) {
    if (columns == stripe_columns) {
#pragma GCC unroll 32
      for (std::size_t i = 0; i < stripe_columns; ++i) ++entries[steps[i] * stripe_columns + i];
    } else {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < columns; ++i) ++entries[steps[i] * stripe_columns + i];
    }
  }
}

void accumulate_entries(const std::uint16_t* entries, MatrixView<std::uint32_t> ones) noexcept {
  constexpr std::size_t width = lanes<std::uint32_t>;
  Vector<std::uint32_t> totals[stripe_columns / width]{};
  for (std::size_t field = 0; field < ones.rows(); ++field, entries += stripe_columns) {
    for (std::size_t column = 0; column < ones.columns(); column += width) {
      auto& total = totals[column / width];
      total += Vector<std::uint32_t>(load_widened(entries + column, width));
      const std::size_t left = ones.columns() - column;
      store_up_to(&ones(field, column), load_up_to(&ones(field, column), left) + total, left);
    }
  }
}

}  // namespace

constinit const EntryStepKernels entry_step_kernels{
    {even_steps<std::uint8_t>, even_steps<std::uint16_t>, even_steps<float>, even_steps<double>},
    unit_steps,
    count_entries,
    accumulate_entries};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
