// References and tolerances under revision, with every distance kept up to date.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "etalonic/iei/criterion.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::iei {

/// A place in the rising list of deltas.
using Step = std::uint16_t;

struct Arrangement {
  /// Class k has the rows from starts[k] up to starts[k + 1].
  std::vector<std::size_t> starts;
  /// For each feature and row, the first step at which the reading is in tolerance.
  Matrix<Step> entries;
  std::vector<Step> steps;            ///< Each feature's tolerance.
  Matrix<std::uint8_t> references;    ///< Features by classes.
  Matrix<std::uint32_t> distances;    ///< From each reference to each row.
  Matrix<std::uint32_t> separations;  ///< Between the references.

  /// Every reference starts as zeros.
  Arrangement(std::vector<std::size_t> class_starts, Matrix<Step> entry_steps, Step step);

  std::size_t features() const noexcept { return steps.size(); }
  std::size_t classes() const noexcept { return starts.size() - 1; }
  std::size_t rows(std::size_t label) const noexcept { return starts[label + 1] - starts[label]; }

  /// How many rows of the class are in the feature's present tolerance.
  std::uint32_t ones(std::size_t feature, std::size_t label) const noexcept;
  void set_bit(std::size_t feature, std::size_t label, bool bit) noexcept;
  void set_step(std::size_t feature, Step step) noexcept;
};

struct Rating {
  double criterion = 0;
  double compactness = 0;

  bool beats(const Rating& other) const noexcept {
    return better(criterion, compactness, other.criterion, other.compactness);
  }
};

/// Rates other reference bits and wider and wider tolerances for one feature, the rest being fixed.
/// It counts rows by their distance in the other features, so that a rating reads only the rows
/// that have newly come into tolerance.
class FeatureTrial {
 public:
  FeatureTrial(const Arrangement& arrangement, Criterion criterion);

  /// Starts on a feature, with no row in tolerance. The arrangement must then stay as it is.
  void open(std::size_t feature);
  /// Returns whether any row came into tolerance.
  bool widen_to(Step step) noexcept;
  std::uint32_t ones(std::size_t label) const noexcept { return ones_[label]; }

  /// With these reference bits for the feature, one for each class. It sets radii().
  Rating rate(std::span<const std::uint8_t> bits);
  const std::vector<std::uint32_t>& radii() const noexcept { return radii_; }

 private:
  /// One class's rows by their distance from one reference in the other features.
  struct Counts {
    std::size_t label;
    std::uint32_t separation;      ///< Of the two references, in the other features.
    std::size_t first = unfilled;  ///< In counts_: all rows, then those in tolerance.
    std::uint32_t counted_ones = 0;
  };
  static constexpr std::size_t unfilled = std::numeric_limits<std::size_t>::max();

  /// What a class's best ball depended on when it was last found.
  struct Memo {
    std::size_t neighbour;
    std::uint32_t separation, own_ones, neighbour_ones;
    bool bit;

    bool operator==(const Memo&) const = default;
  };

  /// The distances that matter to a class: a ball must reach its nearest row, and gains nothing
  /// past its farthest or past the neighbour. With many features this is a small part of them all.
  struct Window {
    std::uint32_t start;
    std::uint32_t length;
  };

  /// The distance from the class's reference to a row, in the other features.
  auto distance_from(std::size_t label) const noexcept {
    const Arrangement& now = arrangement_;
    return [distances = now.distances.row(label).data(), entries = now.entries.row(feature_).data(),
            step = now.steps[feature_], bit = now.references(feature_, label)](std::size_t row) {
      return distances[row] - ((entries[row] <= step) != bit);
    };
  }
  Window window_of(std::size_t label, std::uint32_t separation) const noexcept;
  void histogram(std::size_t label, Counts& counts, bool bit, std::span<std::uint32_t> out);

  const Arrangement& arrangement_;
  const Criterion criterion_;
  std::size_t feature_ = 0;
  std::vector<std::uint32_t> by_entry_;  ///< Each class's rows, in the order that they enter.
  std::vector<std::uint32_t> ones_;
  /// For each class: its own rows, then those of each class that one bit could make its neighbour.
  std::vector<std::vector<Counts>> rivals_;
  std::vector<Window> windows_;
  std::vector<std::uint32_t> counts_, own_, other_, radii_;
  std::vector<Memo> memos_;
  std::vector<Ball> balls_;
};

}  // namespace etalonic::iei
