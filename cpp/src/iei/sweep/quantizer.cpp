#include "iei/sweep/quantizer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

using simd::stripe_columns;

/// The exponent and nine leading bits: cells that suit even and geometric grids alike.
constexpr int key_shift = 43;
std::int64_t key_of(double value) noexcept {
  return std::bit_cast<std::int64_t>(value) >> key_shift;
}

}  // namespace

Quantizer::Quantizer(const ToleranceFields& fields)
    : kernels_(simd::entry_step_kernels()),
      fields_(fields),
      stripes_(divide_up(fields.centre.size(), stripe_columns)) {
  require(!fields.deltas.empty() && fields.deltas.size() <= ToleranceFields::max_deltas &&
              std::ranges::is_sorted(fields.deltas),
          "a slice of the grid must have from 1 to 255 deltas, ascending");
  require(fields.scale.size() == fields.centre.size(), "each column needs a scale");
  for (std::size_t i = 0; i < fields.centre.size(); ++i) {
    stripes_[i / stripe_columns].centre[i % stripe_columns] = fields.centre[i];
    stripes_[i / stripe_columns].scale[i % stripe_columns] = fields.scale[i];
  }
  prepare_whole_deltas();
  prepare_even_grid();
  if (!even_grid_) prepare_search();
}

void Quantizer::prepare_whole_deltas() {
  const auto& deltas = fields_.deltas;
  if (std::ranges::any_of(deltas, [](double delta) { return delta != std::floor(delta); })) return;
  for (std::size_t i = 0; i < fields_.centre.size(); ++i) {
    const double centre = fields_.centre[i];
    if (fields_.scale[i] != 1 || centre < 0 || centre > 255) return;
    const auto floor = std::uint8_t(centre);
    const double fraction = centre - floor;
    // So near a whole number, x - centre could round to one.
    if (fraction != 0 && std::min(fraction, 1 - fraction) < 1e-12) return;
    stripes_[i / stripe_columns].centre_floor[i % stripe_columns] = floor;
    stripes_[i / stripe_columns].centre_ceiling[i % stripe_columns] = floor + (fraction != 0);
  }
  auto& steps = step_of_deviation_.emplace();
  for (std::size_t deviation = 0, step = 0; deviation < steps.size(); ++deviation) {
    while (step < deltas.size() && deltas[step] < double(deviation)) ++step;
    steps[deviation] = std::uint8_t(step);
  }
  const auto gap = [](double delta, double next) { return next != delta + 1; };
  unit_spacing_ = deltas.front() <= 255 && std::ranges::adjacent_find(deltas, gap) == deltas.end();
}

void Quantizer::prepare_even_grid() {
  const auto& deltas = fields_.deltas;
  const double count = double(deltas.size());
  const double spacing =
      count > 1 ? (deltas.back() - deltas.front()) / (count - 1) : deltas.front();
  constexpr double float_limit = 1e30;  // keeps every product clear of overflow and underflow
  double unevenness = 0, centre_in_steps = 0;
  for (std::size_t i = 0; i < fields_.centre.size(); ++i) {
    const double centre = fields_.centre[i], gain = 1 / (spacing * fields_.scale[i]);
    if (std::abs(centre) > float_limit || gain > float_limit || gain < 1 / float_limit) return;
    simd::Stripe& stripe = stripes_[i / stripe_columns];
    stripe.centre_high[i % stripe_columns] = float(centre);
    stripe.centre_low[i % stripe_columns] = float(centre - float(centre));
    stripe.gain[i % stripe_columns] = float(gain);
    centre_in_steps = std::max(centre_in_steps, std::abs(centre) * gain);
  }
  for (std::size_t i = 0; i < deltas.size(); ++i) {
    unevenness = std::max(unevenness, std::abs((deltas[i] - deltas.front()) / spacing - double(i)));
  }
  // At most eight roundings of 2^-24 each, and what two floats cannot hold of the centre.
  const double start = deltas.front() / spacing;
  const double doubt = unevenness + 0x1p-21 * (start + count + 2) + 0x1p-45 * centre_in_steps;
  if (doubt < 0.1) even_grid_ = {deltas.data(), deltas.size(), float(1 - start), float(doubt)};
}

void Quantizer::prepare_search() {
  const auto& deltas = fields_.deltas;
  first_key_ = key_of(std::max(deltas.front(), deltas.back() * 0x1p-24));
  start_of_key_.resize(std::size_t(key_of(deltas.back()) - first_key_ + 2));
  for (std::size_t cell = 1, step = 0; cell < start_of_key_.size(); ++cell) {
    const double lowest = std::bit_cast<double>((first_key_ + std::int64_t(cell)) << key_shift);
    while (step < deltas.size() && deltas[step] * (1 + 1e-12) < lowest) ++step;
    start_of_key_[cell] = std::uint8_t(step);
  }
  deltas_and_end_ = deltas;
  deltas_and_end_.push_back(std::numeric_limits<double>::quiet_NaN());  // nothing exceeds it
}

void Quantizer::look_up(simd::Patch<std::uint8_t> patch, const simd::Stripe& stripe,
                        Steps& steps) const {
  kernels_.unit_steps(patch, stripe, 0, 255, steps.data());
  for (std::size_t row = 0; row < patch.rows; ++row) {
    for (auto& step : std::span(&steps[row * stripe_columns], patch.columns)) {
      step = (*step_of_deviation_)[step];
    }
  }
}

template <class T>
void Quantizer::search(simd::Patch<T> patch, const simd::Stripe& stripe, Steps& steps) const {
  const double* deltas = deltas_and_end_.data();
  const std::uint8_t* starts = start_of_key_.data();
  const std::int64_t first_key = first_key_, last_cell = std::ssize(start_of_key_) - 1;
  for (std::size_t column = 0; column < patch.columns; ++column) {
    const double centre = stripe.centre[column], scale = stripe.scale[column];
    const double gain = std::min(1 / std::abs(scale), std::numeric_limits<double>::max());
    for (std::size_t row = 0; row < patch.rows; ++row) {
      const double deviation = std::abs(patch.row(row)[column] - centre);
      // The small offset keeps the start early enough where delta * scale underflows.
      const std::int64_t cell = key_of((deviation - 1e-300) * gain) - first_key;
      std::size_t step = starts[std::min(std::max<std::int64_t>(cell, 0), last_cell)];
      step += deviation > deltas[step] * scale;
      while (deviation > deltas[step] * scale) ++step;
      steps[row * stripe_columns + column] = std::uint8_t(step);
    }
  }
}

void Quantizer::operator()(const Rows& rows, std::size_t first_column, PatchReader& reader,
                           Steps& steps) const {
  const simd::Stripe& stripe = stripes_[first_column / stripe_columns];
  reader.read(rows.stripe(first_column, stripe_columns), [&]<class T>(simd::Patch<T> patch) {
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      if (unit_spacing_) {
        return kernels_.unit_steps(patch, stripe, std::uint8_t(fields_.deltas.front()),
                                   std::uint8_t(fields_.deltas.size()), steps.data());
      }
      if (step_of_deviation_ && !even_grid_) return look_up(patch, stripe, steps);
    }
    if (!even_grid_) return search(patch, stripe, steps);
    std::get<simd::EvenSteps<T>>(kernels_.even_steps)(patch, stripe, *even_grid_, steps.data());
  });
}

}  // namespace etalonic::iei
