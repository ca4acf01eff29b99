// The bins of one feature: training looks at a byte in place of each reading.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace etalonic::iei::trees {

struct WeightedReading {
  double value;
  double weight;
};

/// Bin 0 is for missing readings. Bin b, from 1, holds the others up to limit(b).
class Scale {
 public:
  Scale() = default;
  /// A bin for each distinct reading. With too many of those, bins hold less weight the nearer they
  /// are to an end, where limits of tolerance lie. It sorts the readings.
  explicit Scale(std::span<WeightedReading> readings);

  std::uint8_t last_bin() const noexcept { return std::uint8_t(limits_.size()); }
  /// A round number in the gap above the bin; infinite for the last.
  double limit(std::uint8_t bin) const noexcept { return limits_[bin - 1]; }
  std::span<const double> limits() const noexcept { return limits_; }

  /// The search for a bin, from `low` to `high - 1`, whose upper gap holds a value.
  struct Search {
    const double* values;
    double value;
    std::uint32_t low;
    std::uint32_t high;
  };
  /// For the value that is `share` of the way from one bin's to the other's.
  Search search(std::uint8_t low, std::uint8_t high, double share) const noexcept {
    return {values_.data(), (1 - share) * values_[low] + share * values_[high], low, high};
  }
  /// Leaves each answer in `low`. Side by side, the searches hide each other's waits for memory.
  static void finish(std::span<Search> searches) noexcept;

  /// The bin whose upper gap is midway between two others.
  std::uint8_t midway(std::uint8_t low, std::uint8_t high) const noexcept;

 private:
  std::vector<double> limits_;
  std::vector<double> values_{0};  ///< A typical reading of each bin.
};

}  // namespace etalonic::iei::trees
