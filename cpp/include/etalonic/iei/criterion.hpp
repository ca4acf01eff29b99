#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace etalonic::iei {

enum class Criterion { shannon, kullback };

/// Throws InputError unless the name is "shannon" or "kullback".
Criterion criterion_named(std::string_view name);

/// Scores, and compactnesses, that differ by no more than this are equal.
inline constexpr double tie = 1e-12;

/// The criterion of a container that holds the share d1 of its own rows and beta of the
/// neighbour's.
double score(Criterion criterion, double d1, double beta) noexcept;

/// Whether (criterion, then compactness) of the first pair is strictly better than the second's.
inline bool better(double criterion, double compactness, double than_criterion,
                   double than_compactness) noexcept {
  return criterion > than_criterion + tie ||
         (criterion >= than_criterion - tie && compactness < than_compactness - tie);
}

/// A reference bit is 1 when its column holds more ones than this.
inline std::uint32_t level_threshold(double level, std::size_t rows) noexcept {
  return std::uint32_t(level * double(rows) + 1e-9);
}

/// How many of a class's rows lie at each distance from a reference, from 0 up.
struct DistanceCounts {
  std::span<const std::uint32_t> at_distance;
  std::size_t rows;
};

/// A class with no working radius has these default values.
struct Ball {
  std::uint32_t radius = 0;
  double criterion = 0;
  double d1 = 0;
  double beta = 0;

  double compactness(std::uint32_t centre_distance) const noexcept {
    return radius ? double(radius) / centre_distance : 1;
  }
};

/// The best radius in the working domain, the smallest on a tie. Both histograms are cut at the
/// centre distance: that is their length.
Ball best_ball(Criterion criterion, DistanceCounts own, DistanceCounts neighbour);

}  // namespace etalonic::iei
