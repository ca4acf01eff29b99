// A tree while it grows, and the containers that are tried on its nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "iei/trees/information.hpp"
#include "iei/trees/training_set.hpp"

namespace etalonic::iei::trees {

void validate(const SizeLimits& limits);

/// A checklist on trial, with the distance of each of one node's rows.
class Container {
 public:
  void reset(std::size_t rows);
  void add(std::span<const Cut> cuts, const TrainingSet& data, Rows rows);
  /// Takes the radius that tells most about the classes, and returns its gain as Division does.
  double fit_radius(const TrainingSet& data, std::span<const ClassRun> runs, double least_weight);
  /// Boosting places limits roughly, and hard tolerances do not forgive that. This moves the checks
  /// on each side of each feature to their best common limit, if that clearly adds to the `gain`.
  void sharpen(const TrainingSet& data, std::span<const ClassRun> runs, double least_weight,
               double gain);

  std::span<const Cut> cuts() const noexcept { return cuts_; }
  std::uint32_t radius() const noexcept { return radius_; }
  std::span<const std::uint8_t> distances() const noexcept { return distances_; }

 private:
  std::vector<Cut> cuts_;
  std::uint32_t radius_ = 0;
  std::vector<std::uint8_t> distances_;
  std::vector<double> histogram_;
};

class Sapling {
 public:
  /// Starts as one leaf that holds every row.
  Sapling(const TrainingSet& data, const SizeLimits& limits);

  std::size_t size() const noexcept { return nodes_.size(); }
  /// They are grouped by class only until the node is split.
  Rows rows(std::size_t node) const noexcept {
    return Rows(order_).subspan(nodes_[node].first_row, nodes_[node].rows);
  }
  /// The first child, or 0 for a leaf.
  std::size_t inside(std::size_t node) const noexcept { return nodes_[node].inside; }

  /// Whether over half a row's weight is outside the leading class, and the size limits allow it
  /// children.
  bool may_split(std::size_t node, std::span<const ClassRun> runs) const noexcept;
  /// Appends two children.
  void split(std::size_t node, const Container& container);
  void prune(std::size_t node);
  Tree finish() const;

 private:
  struct Node {
    std::uint32_t first_row;
    std::uint32_t rows;
    std::uint32_t depth;
    std::uint32_t first_cut = 0;
    std::uint32_t cuts = 0;
    std::uint32_t radius = 0;
    std::uint32_t inside = 0;
  };

  const TrainingSet& data_;
  const SizeLimits& limits_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> outside_;
  std::vector<Node> nodes_;
  std::vector<Cut> cuts_;
};

}  // namespace etalonic::iei::trees
