// Where the rules apply: regions of the inputs, and a network that softens their borders.
#pragma once

#include "etalonic/execution.hpp"
#include "etalonic/nn/dataset.hpp"
#include "fuzzy/columns.hpp"

namespace etalonic::fuzzy {

/// The memberships of a single rule.
nn::Ensemble everywhere(std::size_t inputs);

/// The memberships of k-means clusters, with each column stretched by its factor; 0 leaves it out.
/// There are fewer than `count` if the rows have too few different values.
nn::Ensemble cluster(Table inputs, std::span<const double> factors, std::size_t count,
                     std::uint64_t seed, const Execution& execution);

/// The memberships of regions of any shape.
nn::Ensemble learn_regions(Table inputs, std::span<const std::int32_t> regions, std::uint64_t seed,
                           const Execution& execution);

}  // namespace etalonic::fuzzy
