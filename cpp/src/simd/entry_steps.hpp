// A value's entry step is the index of the first field that holds it, or the number of fields.
#pragma once

#include "etalonic/matrix.hpp"
#include "simd/dispatch.hpp"
#include "simd/patch.hpp"

namespace etalonic::simd {

/// Steps are made for a stripe of at most this many columns, and this is the stride of their rows.
inline constexpr std::size_t stripe_columns = 128;

/// The fields over one stripe, in the forms that the kernels use.
struct alignas(64) Stripe {
  double centre[stripe_columns];
  double scale[stripe_columns];
  /// For an evenly spaced grid: the centre as a sum of two floats, and 1 / (spacing * scale).
  float centre_high[stripe_columns];
  float centre_low[stripe_columns];
  float gain[stripe_columns];
  /// For bytes and whole deltas.
  std::uint8_t centre_floor[stripe_columns];
  std::uint8_t centre_ceiling[stripe_columns];
};

/// A grid so even that |x - centre| * gain + offset, in floats, is within `doubt` of the step.
struct EvenGrid {
  const double* deltas;
  std::size_t count;
  float offset;
  float doubt;
};

template <class T>
using EvenSteps = void (*)(Patch<T>, const Stripe&, const EvenGrid&, std::uint8_t* steps) noexcept;

struct EntryStepKernels {
  PerValueType<EvenSteps> even_steps;
  /// The steps of bytes on the grid first, first + 1, ..., which has `count` deltas.
  void (*unit_steps)(Patch<std::uint8_t>, const Stripe&, std::uint8_t first, std::uint8_t count,
                     std::uint8_t* steps) noexcept;
  /// Adds one to entries[step * stripe_columns + column] for each value.
  void (*count_entries)(const std::uint8_t* steps, std::size_t rows, std::size_t columns,
                        std::uint16_t* entries) noexcept;
  /// Adds the running totals of `entries` over steps to a row of `ones` for each field.
  void (*accumulate_entries)(const std::uint16_t* entries, MatrixView<std::uint32_t> ones) noexcept;
};

ETALONIC_DECLARE_KERNELS(EntryStepKernels, entry_step_kernels)

}  // namespace etalonic::simd
