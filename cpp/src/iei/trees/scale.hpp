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
  /// A bin for each distinct reading or, with too many of those, for equal weights. It sorts them.
  explicit Scale(std::span<WeightedReading> readings);

  std::uint8_t last_bin() const noexcept { return std::uint8_t(limits_.size()); }
  /// A round number in the gap above the bin; infinite for the last.
  double limit(std::uint8_t bin) const noexcept { return limits_[bin - 1]; }
  std::span<const double> limits() const noexcept { return limits_; }

  /// The bin, from `low` to `high - 1`, whose upper gap is `share` of the way between their values.
  std::uint8_t between(std::uint8_t low, std::uint8_t high, double share) const noexcept;

 private:
  std::vector<double> limits_;
  std::vector<double> values_;  ///< A typical reading of each bin.
};

}  // namespace etalonic::iei::trees
