#include "iei/trees/sapling.hpp"

#include <algorithm>

#include "etalonic/error.hpp"

namespace etalonic::iei::trees {

void validate(const SizeLimits& limits) {
  require(limits.max_checks >= 1 && limits.max_checks <= Tree::max_checks,
          "max_checks must be from 1 to 255");
  require(limits.max_depth.value_or(1) >= 1, "max_depth must be at least 1");
  require(limits.min_leaf_weight >= 0, "min_leaf_weight must not be negative");
}

void Container::reset(std::size_t rows) {
  cuts_.clear();
  distances_.assign(rows, 0);
}

void Container::add(std::span<const Cut> cuts, const TrainingSet& data, Rows rows) {
  cuts_.insert(cuts_.end(), cuts.begin(), cuts.end());
  constexpr std::size_t cached_rows = 256;
  const MatrixView<const std::uint8_t> bins = data.bins();
  std::uint8_t* distances = distances_.data();
  for (std::size_t first = 0; first < rows.size(); first += cached_rows) {
    const std::size_t end = std::min(rows.size(), first + cached_rows);
    for (const Cut cut : cuts) {
      for (std::size_t i = first; i < end; ++i) {
        distances[i] += cut.fails(bins(rows[i], cut.feature));
      }
    }
  }
}

double Container::fit_radius(const TrainingSet& data, std::span<const ClassRun> runs,
                             double least_weight) {
  histogram_.assign(runs.size() * (cuts_.size() + 1), 0);
  const MatrixView<double> histogram(histogram_.data(), runs.size(), cuts_.size() + 1);
  const std::uint8_t* distance = distances_.data();
  const double* weights = data.weights();
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const std::uint32_t row : runs[run].rows) histogram(run, *distance++) += weights[row];
  }
  const Division division = best_division(histogram, least_weight);
  radius_ = std::uint32_t(division.first + division.last) / 2;
  return division.gain;
}

Sapling::Sapling(const TrainingSet& data, const SizeLimits& limits)
    : data_(data),
      limits_(limits),
      order_(data.all().begin(), data.all().end()),
      outside_(order_.size()),
      nodes_{{0, std::uint32_t(order_.size()), 0}} {}

bool Sapling::may_split(std::size_t node, std::span<const ClassRun> runs) const noexcept {
  double total = 0, leading = 0;
  for (const ClassRun& run : runs) {
    total += run.weight;
    leading = std::max(leading, run.weight);
  }
  return runs.size() > 1 && total - leading > data_.typical_weight(runs) / 2 &&
         total >= 2 * limits_.min_leaf_weight &&
         (!limits_.max_depth || nodes_[node].depth < *limits_.max_depth);
}

void Sapling::split(std::size_t index, const Container& container) {
  Node& node = nodes_[index];
  node.first_cut = std::uint32_t(cuts_.size());
  node.cuts = std::uint32_t(container.cuts().size());
  node.radius = container.radius();
  node.inside = std::uint32_t(nodes_.size());
  cuts_.insert(cuts_.end(), container.cuts().begin(), container.cuts().end());

  const Node parent = node;
  std::uint32_t* rows = order_.data() + parent.first_row;
  const std::uint8_t* distances = container.distances().data();
  std::uint32_t inside = 0;
  for (std::uint32_t i = 0; i < parent.rows; ++i) {
    rows[inside] = outside_[i - inside] = rows[i];
    inside += distances[i] <= parent.radius;
  }
  std::copy_n(outside_.begin(), parent.rows - inside, rows + inside);
  nodes_.push_back({parent.first_row, inside, parent.depth + 1});
  nodes_.push_back({parent.first_row + inside, parent.rows - inside, parent.depth + 1});
}

void Sapling::prune(std::size_t node) { nodes_[node].inside = 0; }

Tree Sapling::finish() const {
  Tree tree;
  tree.nodes.reserve(nodes_.size());
  tree.checks.reserve(cuts_.size());
  std::vector<std::uint32_t> kept{0}, sorted;
  std::vector<ClassRun> runs;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Node& node = nodes_[kept[i]];
    if (node.inside) {
      tree.nodes.push_back(
          {std::uint32_t(tree.checks.size()), node.cuts, node.radius, std::uint32_t(kept.size())});
      for (const Cut& cut : std::span(cuts_).subspan(node.first_cut, node.cuts)) {
        tree.checks.push_back(data_.check(cut));
      }
      kept.push_back(node.inside);
      kept.push_back(node.inside + 1);
      continue;
    }
    Rows held = rows(kept[i]);
    if (node.cuts > 0) {  // it was split before it was pruned
      sorted.assign(held.begin(), held.end());
      std::ranges::sort(sorted);
      held = sorted;
    }
    data_.group(held, runs);
    tree.nodes.push_back({std::uint32_t(tree.weights.size()), std::uint32_t(runs.size()), 0, 0});
    for (const ClassRun& run : runs) tree.weights.push_back({run.label, run.weight});
  }
  return tree;
}

}  // namespace etalonic::iei::trees
