#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "etalonic/execution.hpp"
#include "iei/containers/arrangement.hpp"

namespace etalonic::iei {

/// The sequential stages. Each makes one pass, keeps what rates better, and tells whether it did.
class Stages {
 public:
  /// Sets every class's reference by the same `level`.
  Stages(Arrangement& arrangement, Criterion criterion, double level);

  bool choose_class_levels(const std::vector<double>& levels, std::size_t base, const Execution&);
  bool flip_reference_bits(const Execution&);
  /// A feature that gets another tolerance takes its reference bits from the classes' levels again.
  bool choose_tolerances(std::size_t steps, const Execution&);

  const Rating& rating() const noexcept { return rating_; }
  const std::vector<std::uint32_t>& radii() const noexcept { return radii_; }
  const std::vector<double>& levels() const noexcept { return levels_; }

 private:
  bool bit(std::uint32_t ones, std::size_t label, double level) const noexcept {
    return ones > level_threshold(level, arrangement_.rows(label));
  }
  void open_as_it_is(std::size_t feature);
  bool improves(std::span<const std::uint8_t> bits);

  Arrangement& arrangement_;
  FeatureTrial trial_;
  std::vector<double> levels_;
  Rating rating_{-1, 1};
  std::vector<std::uint32_t> radii_;
};

}  // namespace etalonic::iei
