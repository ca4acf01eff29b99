#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "etalonic/iei/blocks.hpp"
#include "iei/sweep/patches.hpp"
#include "simd/entry_steps.hpp"

namespace etalonic::iei {

/// Finds each value's entry step, exactly as float64 would, by the quickest way the grid allows.
class Quantizer {
 public:
  static constexpr std::size_t patch_rows = 16;
  using Steps = std::array<std::uint8_t, patch_rows * simd::stripe_columns>;

  /// The fields must outlive this.
  explicit Quantizer(const ToleranceFields& fields);

  /// Converts up to patch_rows rows of the block, in the stripe that starts at `first_column`.
  void operator()(const Rows& rows, std::size_t first_column, PatchReader& reader,
                  Steps& steps) const;

 private:
  void prepare_whole_deltas();
  void prepare_even_grid();
  void prepare_search();
  void look_up(simd::Patch<std::uint8_t> patch, const simd::Stripe& stripe, Steps& steps) const;
  template <class T>
  void search(simd::Patch<T> patch, const simd::Stripe& stripe, Steps& steps) const;

  const simd::EntryStepKernels& kernels_;
  const ToleranceFields& fields_;
  std::vector<simd::Stripe> stripes_;

  /// With whole deltas and no scale, a byte's step follows from its deviation rounded up.
  std::optional<std::array<std::uint8_t, 256>> step_of_deviation_;
  bool unit_spacing_ = false;
  std::optional<simd::EvenGrid> even_grid_;
  /// On any other grid: where to start looking, by the leading bits of deviation / scale.
  std::vector<std::uint8_t> start_of_key_;
  std::int64_t first_key_ = 0;
  std::vector<double> deltas_and_end_;
};

}  // namespace etalonic::iei
