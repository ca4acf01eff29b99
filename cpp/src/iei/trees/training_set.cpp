#include "iei/trees/training_set.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "etalonic/error.hpp"
#include "iei/rank.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei::trees {
namespace {

constexpr std::size_t rows_for_scales = 8192;

/// The weights as shares of a power of two above them all, which changes none of their digits.
std::vector<double> checked(std::span<const double> given, std::size_t count, const char* kind) {
  if (given.empty()) return std::vector(count, 1.0);
  if (given.size() != count) throw InputError(std::string("give a weight for each ") + kind);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(given[i] >= 0 && std::isfinite(given[i]))) {
      throw InputError("a weight must be finite and not negative", {.item = i, .item_kind = kind});
    }
  }
  int exponent = 0;
  std::frexp(std::ranges::max(given), &exponent);
  std::vector<double> weights;
  constexpr double least = 1e-60;  // so that products of weights stay above 0
  for (const double weight : given) {
    weights.push_back(weight > 0 ? std::max(least, std::ldexp(weight, -exponent)) : 0);
  }
  return weights;
}

struct RowWeights {
  std::vector<double> whole;
  std::vector<double> single;  ///< Of one repeat.
};

RowWeights weights_of(const LabelledRows& data, const Weights& given) {
  const auto total_of = [](const auto& list) {
    return std::accumulate(list.begin(), list.end(), 0.0);
  };
  std::vector<double> weights = checked(given.rows, data.rows(), "row");
  const std::vector<double> by_class = checked(given.classes, data.classes, "class");
  const auto is_count = [](double weight) { return weight < 1e15 && weight == std::floor(weight); };
  const bool repeats = !given.rows.empty() && std::ranges::all_of(given.rows, is_count);
  const double rows =
      repeats ? total_of(given.rows) : double(data.rows() - std::ranges::count(weights, 0));
  for (std::size_t row = 0; row < weights.size(); ++row) weights[row] *= by_class[data.labels[row]];
  const double total = total_of(weights);
  require(total > 0, "the weights must not all be zero");

  for (double& weight : weights) weight *= rows / total;
  std::vector<double> single = weights;
  for (std::size_t row = 0; repeats && row < single.size(); ++row) {
    single[row] /= std::max(1.0, given.rows[row]);
  }
  return {std::move(weights), std::move(single)};
}

/// Lowers the heaviest tenth to the weight of the next. Otherwise a few heavy rows would make the
/// evidence of all the others count for nothing.
void cap(std::span<double> weights) {
  std::vector<double> sorted(weights.begin(), weights.end());
  const auto kept = sorted.begin() + std::ptrdiff_t((sorted.size() - 1) * 9 / 10);
  std::ranges::nth_element(sorted, kept);
  for (double& weight : weights) weight = std::min(weight, *kept);
}

/// Each column's least and greatest reading, or infinities if it has none.
template <class T>
auto ends_of(MatrixView<const T> values, Rows rows) {
  std::vector<T> least(values.columns(), T(HUGE_VAL)), greatest(values.columns(), -T(HUGE_VAL));
  for (const std::uint32_t row : rows) {
    for (std::size_t i = 0; i < values.columns(); ++i) {
      least[i] = std::min(least[i], values(row, i));
      greatest[i] = std::max(greatest[i], values(row, i));
    }
  }
  return std::array{std::move(least), std::move(greatest)};
}

}  // namespace

TrainingSet::TrainingSet(const LabelledRows& data, const Weights& weights,
                         const Execution& execution) {
  validate(data);
  class_rows_.resize(data.classes);
  const auto [given, single] = weights_of(data, weights);
  std::vector<std::uint32_t> sources;
  for (std::uint32_t row = 0; row < given.size(); ++row) {
    if (given[row] > 0) sources.push_back(row);
  }
  std::ranges::stable_sort(sources, {}, [&](std::uint32_t row) { return data.labels[row]; });
  for (const std::uint32_t source : sources) {
    all_.push_back(std::uint32_t(all_.size()));
    labels_.push_back(std::uint32_t(data.labels[source]));
    ++class_rows_[labels_.back()];
    weights_.push_back(given[source]);
    single_weights_.push_back(single[source]);
  }
  unit_weights_ = std::ranges::all_of(weights_, [](double weight) { return weight == 1; });
  std::vector<ClassRun> runs;
  group(all_, runs);
  for (const ClassRun& run : runs) cap({&single_weights_[run.rows.front()], run.rows.size()});
  std::visit([&](auto values) { make_bins(values, sources, runs, execution); }, data.values);
}

template <class T>
void TrainingSet::make_bins(MatrixView<const T> values, Rows sources,
                            std::span<const ClassRun> runs, const Execution& execution) {
  const auto ends = ends_of(values, sources);
  const Sample sample(runs, weights(), rows_for_scales);
  scales_.resize(values.columns());
  const Execution sorting = sized_for(50.0 * double(sample.rows.size() * features()), execution);
  parallel_for(features(), sorting.part(0, 0.5), [&](const Task& task) {
    std::vector<WeightedReading> readings;
    readings.reserve(sample.rows.size() + ends.size());
    for (const std::vector<T>& end : ends) {
      // The sample may lack a rare flag or a far outlier.
      if (std::isfinite(end[task.index])) readings.push_back({end[task.index], 1e-9});
    }
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      // Classes count equally, so that a rare one gets bins of its own.
      const double value = values(sources[sample.rows[i]], task.index);
      if (value == value) {
        readings.push_back({value, sample.weights[i] / runs[sample.runs[i]].weight});
      }
    }
    scales_[task.index] = Scale(readings);
  });

  constexpr std::size_t batch = 8, task_rows = 128;
  bins_.resize(sources.size() * features() + max_vector_bytes);
  const Execution ranking = sized_for(4.0 * double(bins_.size()), execution);
  parallel_for(divide_up(sources.size(), task_rows), ranking.part(0.5, 1), [&](const Task& task) {
    const std::size_t end = std::min(sources.size(), (task.index + 1) * task_rows);
    for (std::size_t feature = 0; feature < features(); ++feature) {
      for (std::size_t first = task.index * task_rows; first < end; first += batch) {
        const std::size_t count = std::min(batch, end - first);
        double readings[batch]{};
        std::uint32_t ranks[batch];
        for (std::size_t i = 0; i < count; ++i) readings[i] = values(sources[first + i], feature);
        rank<batch>(scales_[feature].limits(), readings, ranks);
        for (std::size_t i = 0; i < count; ++i) {
          bins_[(first + i) * features() + feature] =
              std::uint8_t(ranks[i] + !std::isnan(readings[i]));
        }
      }
    }
  });
}

double TrainingSet::typical_weight(std::span<const ClassRun> runs) const noexcept {
  if (unit_weights_) return 1;
  double total = 0, squares = 0;
  for (const ClassRun& run : runs) {
    for (const std::uint32_t row : run.rows) {
      total += weights_[row];
      squares += weights_[row] * single_weights_[row];
    }
  }
  return squares / total;
}

void TrainingSet::group(Rows rows, std::vector<ClassRun>& runs) const {
  runs.clear();
  for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
    const std::uint32_t label = labels_[rows[first]];
    double weight = 0;
    for (; end < rows.size() && labels_[rows[end]] == label; ++end) weight += weights_[rows[end]];
    runs.push_back({label, rows.subspan(first, end - first), weight});
  }
}

}  // namespace etalonic::iei::trees
