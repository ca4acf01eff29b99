#include <algorithm>
#include <cmath>
#include <numeric>

#include "etalonic/error.hpp"
#include "etalonic/iei/grow.hpp"
#include "iei/trees/sapling.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "simd/tree_search.hpp"

namespace etalonic::iei {
namespace {

using namespace trees;

/// Draws the checklists of one tree.
class RandomChecklists {
 public:
  RandomChecklists(const TrainingSet& data, const ForestOptions& options, std::size_t tree)
      : data_(data),
        max_checks_(options.limits.max_checks),
        max_features_(
            options.max_features.value_or(std::size_t(std::ceil(3 * std::sqrt(data.features()))))),
        random_(options.seed, tree),
        // Some data wants long lists and some single checks, so the trees differ in taste.
        least_merit_(0.1 + 0.8 * random_.uniform()),
        between_rows_(random_.uniform() < 0.5),
        features_(data.features()),
        least_(round_up(data.features(), max_vector_bytes)),
        least_present_(least_),
        greatest_(least_),
        first_(least_),
        last_(least_),
        own_low_(least_.size()),
        rest_low_(least_.size()) {
    std::iota(features_.begin(), features_.end(), 0);
  }

  /// Checks that a random class tends to pass and the rest to fail. The best is first.
  std::span<const Cut> draw(std::span<const ClassRun> runs) {
    take_sides(runs);
    const Rows own = Rows(sides_).first(own_count_), rest = Rows(sides_).subspan(own_count_);
    kernels_.extremes(data_.bins(), sides_, least_.data(), least_present_.data(), greatest_.data());
    cuts_.clear();
    searches_.clear();
    for (std::size_t i = 0; i < features_.size() && cuts_.size() < max_features_; ++i) {
      std::swap(features_[i], features_[i + random_.below(features_.size() - i)]);
      if (least_[features_[i]] < greatest_[features_[i]]) draw_cut(features_[i], own, rest);
    }
    Scale::finish(searches_);
    for (std::size_t i = 0; i < cuts_.size(); ++i) last_[cuts_[i].feature] = cuts_[i].bin = std::uint8_t(searches_[i].low);
    kernels_.count_within(data_.bins(), own, first_.data(), last_.data(), own_low_.data());
    kernels_.count_within(data_.bins(), rest, first_.data(), last_.data(), rest_low_.data());
    return keep_the_best(double(own.size()), double(rest.size()));
  }

 private:
  /// Fills sides_ with rows of the base class and then of the others, in proportion to weight.
  void take_sides(std::span<const ClassRun> runs) {
    constexpr std::size_t most_rows = 1020;
    double spot = 0;
    for (const ClassRun& run : runs) spot += run.weight;
    spot *= random_.uniform();
    std::size_t base = 0;
    while (base + 1 < runs.size() && (spot -= runs[base].weight) > 0) ++base;
    others_.assign(runs.begin(), runs.end());
    others_.erase(others_.begin() + std::ptrdiff_t(base));

    sides_.clear();
    const auto add = [&](std::span<const ClassRun> side) {
      std::size_t rows = 0;
      for (const ClassRun& run : side) rows += run.rows.size();
      if (rows <= most_rows && data_.unit_weights()) {
        for (const ClassRun& run : side)
          sides_.insert(sides_.end(), run.rows.begin(), run.rows.end());
      } else {
        draw_evenly(side, data_.weights(), std::min(rows, most_rows), 0.999 * random_.uniform(),
                    [&](std::uint32_t row) { sides_.push_back(row); });
      }
    };
    add(runs.subspan(base, 1));
    own_count_ = sides_.size();
    add(others_);
  }

  void draw_cut(std::uint32_t feature, Rows own, Rows rest) {
    std::uint8_t low = least_present_[feature], high = greatest_[feature];
    const Scale& scale = data_.scale(feature);
    // With missing readings, a third of the cuts ask only whether the reading is there.
    const std::size_t way = least_[feature] > 0 ? 0 : low == high ? 2 : random_.below(3);
    if (between_rows_) {
      const std::uint8_t a = data_.bins()(own[random_.below(own.size())], feature);
      const std::uint8_t b = data_.bins()(rest[random_.below(rest.size())], feature);
      const bool apart = (a != b) & (a > 0) & (b > 0);
      low = apart ? std::min(a, b) : low;
      high = apart ? std::max(a, b) : high;
    }
    first_[feature] = way != 1;
    cuts_.push_back({feature, 0, way == 1, true});
    Scale::Search search = scale.search(low, high, random_.uniform());
    if (way == 2) search.high = (search.low = scale.last_bin()) + 1;
    searches_.push_back(search);
  }

  std::span<const Cut> keep_the_best(double own, double rest) {
    merits_.resize(cuts_.size());
    double most = 0;
    for (std::size_t i = 0; i < cuts_.size(); ++i) {
      Cut& cut = cuts_[i];
      const double low = own_low_[cut.feature] + rest_low_[cut.feature], high = own + rest - low;
      const double excess = own_low_[cut.feature] * rest - rest_low_[cut.feature] * own;
      cut.upper = excess > 0;
      if (least_[cut.feature] > 0) cut.missing_low = low > high;
      merits_[i] = excess * excess / (low * high);  // in proportion to chi-square
      most = std::max(most, merits_[i]);
    }
    std::size_t kept = 0, best = 0;
    for (std::size_t i = 0; i < cuts_.size(); ++i) {
      cuts_[kept] = cuts_[i];
      best = merits_[i] == most ? kept : best;
      kept += merits_[i] >= least_merit_ * most;
    }
    if (kept > 0) std::swap(cuts_[0], cuts_[best]);
    return std::span(cuts_).first(std::min(kept, max_checks_));
  }

  const simd::TreeSearchKernels& kernels_ = simd::tree_search_kernels();
  const TrainingSet& data_;
  const std::size_t max_checks_;
  const std::size_t max_features_;
  Random random_;
  const double least_merit_;  ///< For a check to be kept, as a share of the best check's.
  const bool between_rows_;   ///< Whether limits fall between two rows, or anywhere in the range.
  std::vector<std::uint32_t> features_;
  std::vector<std::uint8_t> least_, least_present_, greatest_, first_, last_;
  std::vector<std::uint16_t> own_low_, rest_low_;
  std::vector<ClassRun> others_;
  std::vector<std::uint32_t> sides_;
  std::size_t own_count_ = 0;
  std::vector<Cut> cuts_;
  std::vector<Scale::Search> searches_;
  std::vector<double> merits_;
};

Tree grow_random_tree(const TrainingSet& data, const ForestOptions& options, const Task& task) {
  constexpr int attempts = 4;
  RandomChecklists checklists(data, options, task.index);
  Sapling sapling(data, options.limits);
  Container container;
  std::vector<ClassRun> runs;
  std::size_t unreported_rows = 0;
  for (std::size_t node = 0; node < sapling.size(); ++node) {
    const Rows rows = sapling.rows(node);
    if ((unreported_rows += rows.size()) > 100'000) {
      unreported_rows = 0;
      task.checkpoint();
    }
    data.group(rows, runs);
    if (!sapling.may_split(node, runs)) continue;
    const auto divides = [&](std::span<const Cut> cuts) {
      container.reset(rows.size());
      container.add(cuts, data, rows);
      return container.fit_radius(data, runs, options.limits.min_leaf_weight) >= 0;
    };
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const std::span<const Cut> cuts = checklists.draw(runs);
      // Checks can cancel each other and leave every row at one distance.
      if (divides(cuts) || (cuts.size() > 1 && divides(cuts.first(1)))) {
        sapling.split(node, container);
        break;
      }
    }
  }
  return sapling.finish();
}

}  // namespace

Forest grow_forest(const LabelledRows& data, const ForestOptions& options, const Weights& weights,
                   const Execution& execution) {
  validate(options.limits);
  require(options.trees >= 1 && options.trees <= Forest::max_trees,
          "a forest has from 1 to 100,000 trees");
  require(options.max_features.value_or(1) >= 1, "max_features must be at least 1");
  const TrainingSet set(data, weights, execution.part(0, 0.05));
  std::vector<Tree> grown(options.trees);
  const Execution growing = execution.part(0.05, 1);
  parallel_for(grown.size(), sized_for(100.0 * double(set.all().size() * grown.size()), growing),
               [&](const Task& task) { grown[task.index] = grow_random_tree(set, options, task); });
  return {set.features(), set.classes(), std::move(grown)};
}

}  // namespace etalonic::iei
