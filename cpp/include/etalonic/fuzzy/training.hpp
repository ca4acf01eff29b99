#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/fuzzy/mixture.hpp"

namespace etalonic::fuzzy {

inline constexpr std::size_t max_inputs = 1000, max_rules = 256;

/// Whatever is left empty is chosen from the data.
struct Options {
  std::optional<std::size_t> n_rules{};
  /// Instead of clustering: the region of each row, numbered from 0 without gaps.
  std::span<const std::int32_t> regions{};
  /// Of each conclusion network; an empty list gives linear conclusions.
  std::optional<std::vector<std::size_t>> hidden_layer_sizes{};
  bool drop_inputs = true;
  std::uint64_t seed = 0;
};

struct Fit {
  Mixture mixture;
  /// For each number of rules tried: the held-out root-mean-square error, over the targets' spread.
  std::map<std::size_t, double> search{};
};

/// Finds regions, their memberships and a conclusion for each, in the user's units.
Fit train(MatrixView<const double> inputs, MatrixView<const double> targets,
          const Options& options = {}, const Execution& execution = {});

}  // namespace etalonic::fuzzy
