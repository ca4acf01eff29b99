#include "etalonic/fuzzy/training.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "etalonic/error.hpp"
#include "fuzzy/conclusion.hpp"
#include "fuzzy/regions.hpp"
#include "nn/problem.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace etalonic::fuzzy {
namespace {

/// With fewer rows, nothing can be held out to choose by.
constexpr std::size_t fewest_rows_to_validate = 15;

struct Rows {
  Table inputs, targets;
};

/// Rules trained briefly on part of the rows, and their losses on the rest.
struct Draft {
  Mixture mixture;
  std::vector<double> losses;

  std::size_t rules() const noexcept { return mixture.conclusions().size(); }
  double loss() const { return std::reduce(losses.begin(), losses.end()) / double(losses.size()); }

  /// By more than chance would explain, and by enough to matter.
  bool beats(const Draft& other) const {
    const double gain = other.loss() - loss();
    double squares = 0;
    for (std::size_t row = 0; row < losses.size(); ++row) {
      squares += std::pow(other.losses[row] - losses[row] - gain, 2);
    }
    const double standard_error = std::sqrt(squares) / double(losses.size());
    return gain > std::max(0.75 * standard_error, 0.005 * loss() + 1e-10);
  }
};

Columns kept(std::span<const double> importance) {
  Columns columns;
  for (std::size_t j = 0; j < importance.size(); ++j) {
    if (importance[j] > 0) columns.push_back(j);
  }
  return columns;
}

class Trainer {
 public:
  Trainer(Rows all, const Options& options, const Execution& execution)
      : all_(all), options_(options), execution_(execution) {
    const nn::Dataset data{all.inputs, all.targets};
    variances_ = nn::moments_of(data, nn::Sample(data)).variances;
    std::vector<std::size_t> rows(all.inputs.rows());
    std::iota(rows.begin(), rows.end(), 0);
    Random(options.seed, 0).shuffle(std::span(rows));
    rows.resize(std::min(rows.size(), std::max<std::size_t>(4000, rows.size() / 4)));
    sample_inputs_ = gather(all.inputs, rows, all_columns(all.inputs));
    sample_targets_ = gather(all.targets, rows, all_columns(all.targets));
    const std::size_t held = rows.size() / 4;
    held_out_ = {sample_inputs_.view().block(0, held), sample_targets_.view().block(0, held)};
    training_ = {sample_inputs_.view().block(held, rows.size() - held),
                 sample_targets_.view().block(held, rows.size() - held)};
  }

  Fit run() {
    const std::size_t width = all_.inputs.columns();
    std::vector<double> varies(width);
    for (std::size_t j = 0; j < width; ++j) varies[j] = variances_[j] > 0;
    const Columns candidates = kept(varies);
    if (all_.inputs.rows() < fewest_rows_to_validate) {
      const nn::Ensemble memberships = partition(varies, varies, options_.n_rules.value_or(1));
      return {conclude(all_, memberships, std::vector(memberships.outputs(), candidates), false)};
    }

    const std::vector<double> importance = screen(candidates);
    const Columns columns = options_.drop_inputs ? kept(importance) : candidates;
    Draft best = draft(partition(importance, varies, options_.n_rules.value_or(1)), columns);
    if (!options_.n_rules && options_.regions.empty()) best = search(best, importance, columns);
    if (columns != candidates) {  // an input may matter in one small region alone
      Draft wider = draft(best.mixture.memberships(), candidates);
      if (wider.beats(best)) best = std::move(wider);
    }

    std::vector<Columns> inputs(best.rules(), candidates);
    if (options_.drop_inputs) {
      std::ranges::transform(importances(best.mixture), inputs.begin(), kept);
    }
    return {conclude(all_, best.mixture.memberships(), inputs, false), errors_};
  }

 private:
  /// A single rule shows which inputs matter, and so which are worth clustering. Among very many
  /// it sees poorly, so it looks again at those that are left and those that it overlooked.
  std::vector<double> screen(const Columns& candidates) const {
    const nn::Ensemble one_rule = everywhere(all_.inputs.columns());
    Columns columns = candidates;
    for (int round = 1;; ++round) {
      const Mixture rule = conclude(training_, one_rule, {columns}, false);
      const std::vector<double> importance = importances(rule).front();
      const Matrix<double> predicted = rule.conclusions().front().predict(sample_inputs_.view());
      Columns next = candidates;
      std::erase_if(next, [&](std::size_t j) {
        return importance[j] == 0 &&
               !explains_errors(sample_inputs_, j, predicted, sample_targets_);
      });
      const bool overlooked = next.size() > kept(importance).size();
      if (round == 3 || !(overlooked || 3 * next.size() < 2 * columns.size())) return importance;
      columns = std::move(next);
    }
  }

  /// Adds rules until two more counts in a row bring no gain.
  Draft search(Draft best, std::span<const double> importance, const Columns& columns) {
    std::size_t misses = 0;
    for (const std::size_t count : {2, 3, 5, 8, 12, 16}) {
      if (misses == 2 || training_.inputs.rows() < 25 * count) break;
      const nn::Ensemble memberships = clusters(importance, count);
      if (memberships.outputs() < count) break;
      Draft more = draft(memberships, columns);
      misses = more.loss() < best.loss() ? 0 : misses + 1;
      if (more.beats(best)) best = std::move(more);
    }
    return best;
  }

  nn::Ensemble clusters(std::span<const double> importance, std::size_t count) const {
    std::vector<double> factors(importance.size());
    for (const std::size_t j : kept(importance)) {
      // The stronger inputs count for more, but not for all.
      factors[j] = std::pow(importance[j], 0.2) / std::sqrt(variances_[j]);
    }
    return cluster(sample_inputs_, factors, count, options_.seed, execution_);
  }

  /// The user's regions or number of rules.
  nn::Ensemble partition(std::span<const double> importance, std::span<const double> varies,
                         std::size_t count) const {
    if (!options_.regions.empty()) {
      return learn_regions(all_.inputs, options_.regions, options_.seed, execution_);
    }
    for (const auto weights : {importance, varies}) {
      if (auto found = clusters(weights, count); found.outputs() == count) return found;
    }
    throw InputError("there are too few different rows for " + std::to_string(count) + " rules");
  }

  /// Calls `work(rule, execution)` for each rule, on as many threads as pay.
  template <class Work>
  auto for_each_rule(std::size_t rules, std::size_t rows, Work work) const {
    std::vector<std::optional<decltype(work(0, execution_))>> results(rules);
    const Execution shared = sized_for(2000 * double(rows + 300 * rules), execution_);
    parallel_for(rules, shared, [&](const Task& task) {
      results[task.index] = work(task.index, {1, [&](double done) { task.checkpoint(done); }});
    });
    std::vector<decltype(work(0, execution_))> done;
    for (auto& result : results) done.push_back(std::move(*result));
    return done;
  }

  Mixture conclude(Rows rows, const nn::Ensemble& memberships, const std::vector<Columns>& inputs,
                   bool is_draft) const {
    const Matrix<double> shares = memberships.predict(rows.inputs);
    const auto train_rule = [&](std::size_t rule, const Execution& execution) {
      const Recipe recipe{options_.hidden_layer_sizes, is_draft, options_.seed + rule};
      return train_conclusion({rows.inputs, rows.targets, shares, rule}, inputs[rule], recipe,
                              execution);
    };
    return {memberships, for_each_rule(inputs.size(), shares.rows(), train_rule)};
  }

  Draft draft(const nn::Ensemble& memberships, const Columns& columns) {
    Mixture mixture =
        conclude(training_, memberships, std::vector(memberships.outputs(), columns), true);
    Matrix<double> predicted(held_out_.targets.rows(), held_out_.targets.columns());
    std::vector<std::byte> scratch(mixture.scratch_bytes());
    mixture.predict(held_out_.inputs, predicted, scratch.data());
    Draft result{std::move(mixture), row_losses(predicted, held_out_.targets, target_variances())};
    errors_[result.rules()] = std::sqrt(result.loss() / double(predicted.columns()));
    return result;
  }

  std::vector<std::vector<double>> importances(const Mixture& mixture) const {
    const Matrix<double> seen = mixture.memberships().predict(training_.inputs);
    const Matrix<double> unseen = mixture.memberships().predict(held_out_.inputs);
    return for_each_rule(
        seen.columns(), seen.rows(), [&](std::size_t rule, const Execution& execution) {
          return eliminate(
              mixture.conclusions()[rule], {training_.inputs, training_.targets, seen, rule},
              {held_out_.inputs, held_out_.targets, unseen, rule}, target_variances(), execution);
        });
  }

  std::span<const double> target_variances() const {
    return std::span(variances_).last(all_.targets.columns());
  }

  Rows all_;
  const Options& options_;
  const Execution& execution_;
  std::vector<double> variances_;  ///< Of the inputs, and then of the targets.
  Matrix<double> sample_inputs_, sample_targets_;
  Rows training_, held_out_;  ///< The two parts of that shuffled sample.
  std::map<std::size_t, double> errors_;
};

}  // namespace

Fit train(MatrixView<const double> inputs, MatrixView<const double> targets, const Options& options,
          const Execution& execution) {
  require(inputs.columns() <= max_inputs, "a neuro-fuzzy model takes at most 1000 inputs");
  require(options.n_rules != 0 && options.n_rules <= max_rules, "n_rules must be from 1 to 256");
  require(!options.n_rules || options.regions.empty(), "give n_rules or regions, not both");
  return Trainer({inputs, targets}, options, execution).run();
}

}  // namespace etalonic::fuzzy
