#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "etalonic/error.hpp"
#include "etalonic/iei/grow.hpp"
#include "iei/trees/node_search.hpp"
#include "iei/trees/sapling.hpp"

namespace etalonic::iei {
namespace {

using namespace trees;

struct Proposal {
  Container container{};
  double gain = -1;
  /// The most that any first part of the list gains beyond the price of its checks. Later checks
  /// mostly widen the margin, which does no harm, so they are not charged for.
  double profit = -std::numeric_limits<double>::infinity();

  bool found() const noexcept { return gain >= 0; }
  double merit() const noexcept { return profit + gain; }
};

/// What pruning needs to know of a node.
struct Account {
  int patience;  ///< How many more unprofitable containers in a row may grow below it.
  std::uint32_t leading_class = 0;
  double profit = 0;
};

class Grower {
 public:
  Grower(const TrainingSet& data, const TreeOptions& options)
      : data_(data), options_(options), sapling_(data, options.limits) {}

  Tree grow(const Execution& execution) {
    const auto all_rows = double(data_.all().size());
    double done = 0;
    for (std::size_t first = 0, end = 1; first < end; first = std::exchange(end, sapling_.size())) {
      double rows = 0;
      for (std::size_t node = first; node < end; ++node) rows += double(sapling_.rows(node).size());
      const double before = std::exchange(done, done + (1 - done) * rows / all_rows / 8);
      const Execution level = execution.part(before, done);
      std::vector<Proposal> proposals(end - first);
      parallel_for(
          end - first, sized_for(10 * rows * double(data_.features()), level),
          [&](const Task& task) { proposals[task.index] = propose(first + task.index, task); });
      for (std::size_t node = first; node < end; ++node) {
        const Proposal& proposal = proposals[node - first];
        if (!proposal.found()) continue;
        sapling_.split(node, proposal.container);
        accounts_[node].profit = proposal.profit;
        accounts_.resize(sapling_.size(),
                         {proposal.profit >= 0 ? full_patience : accounts_[node].patience - 1});
      }
    }
    if (options_.pruning > 0) prune();
    return sapling_.finish();
  }

 private:
  /// Some patterns, such as exclusive or, pay only a few levels down.
  static constexpr int full_patience = 8;

  /// The nats that it takes to name a feature and one of its limits. Neighbouring limits are
  /// alike, so only about a third of them count.
  double check_price(Rows rows, std::span<const ClassRun> runs, double uncertainty) const noexcept {
    const double limits = double(std::clamp<std::size_t>(rows.size(), 3, 255)) / 3;
    const double price = data_.typical_weight(runs) * std::log(double(data_.features()) * limits);
    // Classes with a few examples each could never pay, even for a check that parts them cleanly.
    const auto whole = [&](const ClassRun& run) { return data_.is_whole(run); };
    return options_.pruning *
           (std::ranges::all_of(runs, whole) ? std::min(price, 0.9 * uncertainty) : price);
  }

  Proposal propose(std::size_t node, const Task& task) {
    const Rows rows = sapling_.rows(node);
    std::vector<ClassRun> runs;
    data_.group(rows, runs);
    std::vector<double> weights;
    for (const ClassRun& run : runs) weights.push_back(run.weight);
    const std::size_t leader = std::size_t(std::ranges::max_element(weights) - weights.begin());
    accounts_[node].leading_class = runs[leader].label;
    const double uncertainty = entropy(weights);
    const double price = check_price(rows, runs, uncertainty);
    if (!sapling_.may_split(node, runs) || accounts_[node].patience == 0 || uncertainty <= price) {
      return {};
    }

    const CodedSample coded(data_, runs);
    const std::optional<Cut> single = best_cut(data_, runs, coded, options_.limits.min_leaf_weight);
    if (!single) return {};
    Proposal best = rate({&*single, 1}, price, rows, runs);
    if (options_.limits.max_checks == 1 || best.gain >= uncertainty * (1 - 1e-9)) return best;

    std::vector<std::vector<bool>> bases{std::vector<bool>(runs.size())};
    bases[0][leader] = true;
    if (const std::vector<bool> side = passing_classes(best.container, runs, leader);
        side != bases[0] && std::ranges::count(side, false) > 0) {
      bases.push_back(side);
    }
    for (const std::vector<bool>& base : bases) {
      Proposal list =
          rate(boost_checklist(coded, base, options_.limits.max_checks, task), price, rows, runs);
      if (list.found() && list.merit() > best.merit() + 1e-9) best = std::move(list);
    }
    if (best.container.cuts().size() > 1) {
      best.container.sharpen(data_, runs, options_.limits.min_leaf_weight, best.gain);
    }
    return best;
  }

  Proposal rate(std::span<const Cut> cuts, double price, Rows rows,
                std::span<const ClassRun> runs) const {
    Proposal proposal;
    proposal.container.reset(rows.size());
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      proposal.container.add(cuts.subspan(i, 1), data_, rows);
      proposal.gain = proposal.container.fit_radius(data_, runs, options_.limits.min_leaf_weight);
      proposal.profit = std::max(proposal.profit, proposal.gain - price * double(i + 1));
    }
    return proposal;
  }

  /// The classes that lean to the same side of a single check as the leader does.
  std::vector<bool> passing_classes(const Container& single, std::span<const ClassRun> runs,
                                    std::size_t leader) const {
    std::vector<double> failed(runs.size());
    double all_failed = 0, total = 0;
    const std::uint8_t* distance = single.distances().data();
    for (std::size_t run = 0; run < runs.size(); ++run) {
      for (const std::uint32_t row : runs[run].rows) {
        failed[run] += *distance++ * data_.weights()[row];
      }
      all_failed += failed[run];
      total += runs[run].weight;
    }
    const auto leans_out = [&](std::size_t run) {
      return failed[run] * total > all_failed * runs[run].weight;
    };
    std::vector<bool> side(runs.size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
      side[run] = leans_out(run) == leans_out(leader);
    }
    return side;
  }

  /// Removes each subtree that does not pay its way, or that answers the same class throughout.
  void prune() {
    for (std::size_t node = sapling_.size(); node-- > 0;) {
      const std::size_t inside = sapling_.inside(node);
      if (!inside) continue;
      const Account &first = accounts_[inside], &second = accounts_[inside + 1];
      const bool idle = !sapling_.inside(inside) && !sapling_.inside(inside + 1) &&
                        first.leading_class == second.leading_class;
      double& profit = accounts_[node].profit;
      profit += first.profit + second.profit;
      if (profit > 0 && !idle) continue;
      profit = 0;
      sapling_.prune(node);
    }
  }

  const TrainingSet& data_;
  const TreeOptions& options_;
  Sapling sapling_;
  std::vector<Account> accounts_{{full_patience}};
};

}  // namespace

Forest grow_tree(const LabelledRows& data, const TreeOptions& options, const Weights& weights,
                 const Execution& execution) {
  validate(options.limits);
  require(options.pruning >= 0 && std::isfinite(options.pruning),
          "pruning must be finite and not negative");
  const TrainingSet set(data, weights, execution.part(0, 0.1));
  std::vector<Tree> grown(1);
  grown[0] = Grower(set, options).grow(execution.part(0.1, 1));
  return {set.features(), set.classes(), std::move(grown)};
}

}  // namespace etalonic::iei
