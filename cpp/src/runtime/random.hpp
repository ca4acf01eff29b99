#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace etalonic {

/// SplitMix64, with distributions of our own: the standard ones differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t state) noexcept : state_(state) {}
  /// An independent stream for each task of a seeded job.
  Random(std::uint64_t seed, std::uint64_t stream) noexcept
      : state_(Random(Random(seed).next() + stream).next()) {}

  std::uint64_t next() noexcept {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// In [0, 1).
  double uniform() noexcept { return double(next() >> 11) * 0x1p-53; }

  /// In [0, bound).
  std::size_t below(std::size_t bound) noexcept {
    return static_cast<std::size_t>((__uint128_t{next()} * bound) >> 64);
  }

  double normal() noexcept {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class T>
  void shuffle(std::span<T> items) noexcept {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace etalonic
