#include "etalonic/iei/forest.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "etalonic/error.hpp"
#include "etalonic/iei/labelled_rows.hpp"
#include "iei/trees/compiled.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace etalonic::iei {
namespace {

void validate(const Tree& tree, std::size_t features, std::size_t classes, std::size_t index) {
  const auto need = [&](bool holds, const char* reason) {
    if (!holds) throw InputError(reason, {.item = index, .item_kind = "tree"});
  };
  std::size_t linked = 1, checks = 0, weights = 0;
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const Tree::Node& node = tree.nodes[i];
    std::size_t& used = node.is_leaf() ? weights : checks;
    need(i < linked && node.first == used && node.count > 0, "a node is empty or out of order");
    used += node.count;
    if (node.is_leaf()) continue;
    need(node.inside == linked, "the nodes are not in level order");
    need(node.count <= Tree::max_checks, "a container has more than 255 checks");
    need(node.radius < node.count, "a radius must be less than the number of checks");
    linked += 2;
  }
  need(linked == tree.nodes.size(), "a node is missing");
  need(checks == tree.checks.size() && weights == tree.weights.size(),
       "the nodes do not match the checks and weights");
  for (const Check& check : tree.checks) {
    need(check.feature < features && !std::isnan(check.limit), "a check has no feature or limit");
  }
  for (const ClassWeight& entry : tree.weights) {
    need(entry.label < classes, "a leaf names a class that does not exist");
    need(entry.weight > 0 && entry.weight < 1e200, "a leaf's weight is out of range");
  }
}

std::vector<double> shares_of(const Tree& tree) {
  std::vector<double> shares;
  shares.reserve(tree.weights.size());
  for (const Tree::Node& node : tree.nodes) {
    if (!node.is_leaf()) continue;
    double total = 0, so_far = 0, given = 0;
    for (const ClassWeight& entry : tree.weights_of(node)) total += entry.weight;
    for (const ClassWeight& entry : tree.weights_of(node)) {
      so_far += entry.weight;
      const double due = double(std::int64_t(so_far / total * 0x1p36)) * 0x1p-36;
      shares.push_back(due - std::exchange(given, due));
    }
  }
  return shares;
}

/// Numbers the distinct pairs of feature and limit, by open addressing.
class LimitNumbers {
 public:
  std::uint32_t of(const Check& check) {
    if (2 * distinct.size() >= slots_.size()) {
      slots_.assign(std::max<std::size_t>(1024, 4 * slots_.size()), 0);
      for (std::uint32_t i = 0; i < distinct.size(); ++i) slot(distinct[i]) = i + 1;
    }
    std::uint32_t& number = slot({check.feature, check.limit});
    if (number == 0) {
      number = std::uint32_t((distinct.emplace_back(check.feature, check.limit), distinct.size()));
    }
    return number - 1;
  }

  std::vector<std::pair<std::uint32_t, double>> distinct;

 private:
  std::uint32_t& slot(std::pair<std::uint32_t, double> key) {
    const std::uint64_t hash = Random(std::bit_cast<std::uint64_t>(key.second) + key.first).next();
    for (std::size_t i = hash;; ++i) {
      std::uint32_t& number = slots_[i & (slots_.size() - 1)];
      if (number == 0 || distinct[number - 1] == key) return number;
    }
  }

  std::vector<std::uint32_t> slots_;
};

}  // namespace

void Forest::Compiled::add_column(std::size_t feature, std::vector<double> limits,
                                  std::size_t first_mask) {
  using simd::run_length;
  const std::size_t count = limits.size();
  std::vector<double>& ends = limit_lists.emplace_back();
  for (std::size_t end = run_length; end <= count; end += run_length) {
    ends.push_back(limits[end - 1]);
  }
  ends.resize(round_up(ends.size(), run_length), HUGE_VAL);
  limits.resize(count + run_length, HUGE_VAL);
  columns.push_back(
      {feature, {limit_lists.emplace_back(std::move(limits)).data(), count}, ends, first_mask});
}

Forest::Forest(std::size_t features, std::size_t classes, std::vector<Tree> trees) {
  require(!trees.empty() && trees.size() <= max_trees, "a forest has from 1 to 100,000 trees");
  require(classes <= LabelledRows::max_classes, "there are more than 10,000 classes");
  auto made = std::make_shared<Compiled>(Compiled{features, classes, std::move(trees)});
  LimitNumbers numbers;
  for (const Tree& tree : made->trees) {
    validate(tree, features, classes, made->lookups.size());
    Compiled::Lookup& lookup = made->lookups.emplace_back();
    lookup.shares = shares_of(tree);
    lookup.codes.reserve(tree.checks.size() + 1);
    for (const Check& check : tree.checks) lookup.codes.push_back(numbers.of(check));
  }
  require(numbers.distinct.size() < 1U << 28, "the forest has too many limits");

  std::vector<std::uint32_t> order(numbers.distinct.size()), masks(order.size()),
      firsts(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t number) { return numbers.distinct[number]; });
  for (std::size_t i = 0; i < order.size();) {
    const std::uint32_t feature = numbers.distinct[order[i]].first;
    const std::size_t first_mask = made->masks++;
    std::vector<double> limits;
    for (; i < order.size() && numbers.distinct[order[i]].first == feature; ++i) {
      limits.push_back(numbers.distinct[order[i]].second);
      firsts[order[i]] = std::uint32_t(first_mask);
      masks[order[i]] = std::uint32_t(made->masks++);
    }
    made->add_column(feature, std::move(limits), first_mask);
  }
  for (std::size_t tree = 0; tree < made->trees.size(); ++tree) {
    Compiled::Lookup& lookup = made->lookups[tree];
    lookup.missing_masks.resize(lookup.codes.size() + 1);
    for (std::size_t i = 0; i < lookup.codes.size(); ++i) {
      const Check& check = made->trees[tree].checks[i];
      lookup.missing_masks[i] = firsts[lookup.codes[i]];
      lookup.codes[i] =
          4 * masks[lookup.codes[i]] + 2 * (check.missing_fails == check.upper) + !check.upper;
    }
    lookup.codes.push_back(0);
  }
  compiled_ = std::move(made);
}

std::size_t Forest::features() const noexcept { return compiled_->features; }

std::size_t Forest::classes() const noexcept { return compiled_->classes; }

std::span<const Tree> Forest::trees() const noexcept { return compiled_->trees; }

}  // namespace etalonic::iei
