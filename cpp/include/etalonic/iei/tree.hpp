// A tree whose nodes are containers, each a checklist: "at most `radius` of these checks fail".
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace etalonic::iei {

/// A one-sided tolerance for one feature.
struct Check {
  double limit;  ///< Infinite when the check asks only whether the reading is missing.
  std::uint32_t feature;
  bool upper;  ///< Whether readings up to the limit pass. Otherwise those above it do.
  bool missing_fails;

  bool fails(double reading) const noexcept {
    return reading == reading ? (reading > limit) == upper : missing_fails;
  }
  bool operator==(const Check&) const = default;
};

/// How many of a leaf's training rows were of one class.
struct ClassWeight {
  std::uint32_t label;
  double weight;

  bool operator==(const ClassWeight&) const = default;
};

struct Tree {
  static constexpr std::size_t max_checks = 255;  ///< In one container.

  struct Node {
    std::uint32_t first;  ///< Where a container's checks, or a leaf's weights, start.
    std::uint32_t count;
    std::uint32_t radius;
    std::uint32_t inside;  ///< The child for rows in the container; the next node takes the rest.

    bool is_leaf() const noexcept { return inside == 0; }
    bool operator==(const Node&) const = default;
  };

  /// Level by level: container number i, from 0, has nodes 2i + 1 and 2i + 2 as children.
  std::vector<Node> nodes{};
  std::vector<Check> checks{};
  std::vector<ClassWeight> weights{};

  std::size_t containers() const noexcept { return nodes.size() / 2; }
  std::span<const Check> checks_of(const Node& container) const noexcept {
    return {checks.data() + container.first, container.count};
  }
  std::span<const ClassWeight> weights_of(const Node& leaf) const noexcept {
    return {weights.data() + leaf.first, leaf.count};
  }

  /// The number of failed checks: the row's Hamming distance from the container's reference.
  template <class T>
  std::uint32_t distance(const Node& container, const T* row) const noexcept {
    std::uint32_t failed = 0;
    for (const Check& check : checks_of(container)) failed += check.fails(row[check.feature]);
    return failed;
  }
  template <class T>
  std::uint32_t child(const Node& container, const T* row) const noexcept {
    return container.inside + (distance(container, row) > container.radius);
  }

  bool operator==(const Tree&) const = default;
};

}  // namespace etalonic::iei
