#include "iei/trees/scale.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace etalonic::iei::trees {
namespace {

constexpr std::size_t max_bins = 255;

/// A number of few digits near the middle of the gap, so that a printed limit is the true one.
double round_between(double low, double high) {
  const double middle = low / 2 + high / 2, slack = high / 8 - low / 8;
  if (slack > 1e-20 && slack < 1e20) {
    const int coarsest = int(std::floor(std::log10(slack))) + 2;
    for (int exponent = coarsest; exponent >= coarsest - 2; --exponent) {
      double power = 1;
      for (int i = 0; i < std::abs(exponent); ++i) power *= 10;
      const double rounded =
          exponent < 0 ? std::round(middle * power) / power : std::round(middle / power) * power;
      if (std::abs(rounded - middle) <= slack && rounded < high) return rounded + 0.0;  // not -0
    }
  }
  return middle >= low && middle < high ? middle : low;
}

/// Divides each weight by the geometric mean of the weights below and above its middle, and
/// returns their new total.
double stress_tails(std::span<WeightedReading> sorted, double total) {
  double below = 0, stressed = 0;
  for (WeightedReading& reading : sorted) {
    const double half = reading.weight / 2, above = std::max(half, total - below - half);
    reading.weight /= std::sqrt((below + half) * above);
    stressed += reading.weight;
    below += 2 * half;
  }
  return stressed;
}

}  // namespace

Scale::Scale(std::span<WeightedReading> readings) {
  std::ranges::sort(readings, {}, &WeightedReading::value);
  std::size_t distinct = 0;
  double total = 0;
  for (const WeightedReading reading : readings) {
    total += reading.weight;
    if (distinct > 0 && readings[distinct - 1].value == reading.value) {
      readings[distinct - 1].weight += reading.weight;
    } else {
      readings[distinct++] = reading;
    }
  }
  double weight_left = stress_tails(readings.first(distinct), total), held = 0;
  for (std::size_t first = 0, last = 0; last < distinct; ++last) {
    held += readings[last].weight;
    const std::size_t bins_left = max_bins - limits_.size();
    const bool final = last + 1 == distinct;
    // A value that fills a bin by itself, such as a default or a zero, is kept apart.
    const bool full =
        !final && std::max(held, readings[last + 1].weight) * double(bins_left) >= weight_left;
    if (!final && (bins_left == 1 || (!full && distinct - last > bins_left))) continue;
    values_.push_back(readings[(first + last) / 2].value);
    if (!final) limits_.push_back(round_between(readings[last].value, readings[last + 1].value));
    weight_left -= held;
    held = 0;
    first = last + 1;
  }
  limits_.push_back(std::numeric_limits<double>::infinity());
  values_.resize(limits_.size() + 1);  // there may have been no readings
}

void Scale::finish(std::span<Search> searches) noexcept {
  std::uint32_t spans = 0;
  for (const Search& search : searches) spans |= search.high - search.low - 1;
  for (std::uint32_t step = std::bit_floor(spans); step > 0; step /= 2) {
    for (Search& search : searches) {
      const std::uint32_t next = std::min(search.low + step, search.high - 1);
      search.low += (next - search.low) * (search.values[next] < search.value);
    }
  }
}

std::uint8_t Scale::midway(std::uint8_t low, std::uint8_t high) const noexcept {
  Search one = search(low, high, 0.5);
  finish({&one, 1});
  return std::uint8_t(one.low);
}

}  // namespace etalonic::iei::trees
