#include "fuzzy/regions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "etalonic/error.hpp"
#include "etalonic/fuzzy/training.hpp"
#include "etalonic/nn/training.hpp"
#include "runtime/random.hpp"

namespace etalonic::fuzzy {
namespace {

using Centres = std::vector<std::vector<double>>;

/// Lloyd's algorithm from a k-means++ start. The points lie a coordinate to a row, so that the
/// loops over points vectorise.
class Clustering {
 public:
  Clustering(Matrix<double> coordinates, std::size_t count, Random random)
      : coordinates_(std::move(coordinates)), labels_(coordinates_.columns()) {
    std::vector<double> running(labels_.size());  // sums of the points' chances to be a centre
    std::iota(running.begin(), running.end(), 1);
    while (centres_.size() < count && running.back() > 0) {
      const auto chosen = std::ranges::upper_bound(running, random.uniform() * running.back());
      const std::size_t point = std::min<std::size_t>(chosen - running.begin(), labels_.size() - 1);
      std::vector<double>& centre = centres_.emplace_back();
      for (std::size_t j = 0; j < coordinates_.rows(); ++j) {
        centre.push_back(coordinates_(j, point));
      }
      attract(centres_.size() - 1);
      std::partial_sum(nearest_.begin(), nearest_.end(), running.begin());
    }
    for (int step = 0; step < 10; ++step) {
      move_centres();
      std::ranges::sort(centres_);  // so that rules read from low to high
      std::ranges::fill(nearest_, HUGE_VAL);
      for (std::size_t index = 0; index < centres_.size(); ++index) attract(index);
    }
  }

  std::size_t count() const noexcept { return centres_.size(); }
  std::span<const std::int32_t> labels() const noexcept { return labels_; }

 private:
  void attract(std::size_t index) {
    std::vector<double> distances(labels_.size());
    for (std::size_t j = 0; j < coordinates_.rows(); ++j) {
      const double centre = centres_[index][j], *values = &coordinates_(j, 0);
      for (std::size_t i = 0; i < distances.size(); ++i) {
        distances[i] += (values[i] - centre) * (values[i] - centre);
      }
    }
    for (std::size_t i = 0; i < distances.size(); ++i) {
      labels_[i] += (distances[i] < nearest_[i]) * (std::int32_t(index) - labels_[i]);
      nearest_[i] = std::min(nearest_[i], distances[i]);
    }
  }

  void move_centres() {
    std::vector<double> sizes(count());
    for (const std::int32_t label : labels_) ++sizes[label];
    for (std::size_t j = 0; j < coordinates_.rows(); ++j) {
      std::vector<double> sums(count());
      for (std::size_t i = 0; i < labels_.size(); ++i) sums[labels_[i]] += coordinates_(j, i);
      for (std::size_t index = 0; index < count(); ++index) {
        if (sizes[index] > 0) centres_[index][j] = sums[index] / sizes[index];
      }
    }
  }

  Matrix<double> coordinates_;
  std::vector<std::int32_t> labels_;
  std::vector<double> nearest_ = std::vector(labels_.size(), HUGE_VAL);
  Centres centres_{};
};

}  // namespace

nn::Ensemble everywhere(std::size_t inputs) {
  const nn::Architecture shape({inputs, 1}, nn::Activation::tanh, nn::Output::softmax);
  return {
      {{shape, std::vector<double>(inputs + 1)}}, nn::Scaling::none(inputs), nn::Scaling::none(1)};
}

nn::Ensemble cluster(Table inputs, std::span<const double> factors, std::size_t count,
                     std::uint64_t seed, const Execution& execution) {
  Columns columns = all_columns(inputs);
  std::erase_if(columns, [&](std::size_t column) { return factors[column] == 0; });
  std::vector<std::size_t> rows(std::min(inputs.rows(), 500 + 60 * count));
  std::iota(rows.begin(), rows.end(), 0);
  Matrix<double> coordinates(columns.size(), rows.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const std::size_t i : rows) {
      coordinates(j, i) = inputs(i, columns[j]) * factors[columns[j]];
    }
  }
  const Clustering clusters(std::move(coordinates), count, Random(seed, count));
  if (clusters.count() == 1) return everywhere(inputs.columns());

  // Borders between clusters are flat, so one layer draws them. The penalty sets their softness.
  const Matrix<double> narrow = gather(inputs, rows, columns);
  const nn::Options options{.hidden_layer_sizes = std::vector<std::size_t>{},
                            .solver = nn::Solver::lbfgs,
                            .alpha = 5e-4 * double(rows.size()) / double(count),
                            .max_iter = 20,
                            .seed = seed};
  const nn::Dataset data{narrow.view(), nn::Classes{clusters.labels(), clusters.count()},
                         nn::Output::softmax};
  return widened(nn::train(data, options, execution).ensemble, columns, inputs.columns());
}

nn::Ensemble learn_regions(Table inputs, std::span<const std::int32_t> regions, std::uint64_t seed,
                           const Execution& execution) {
  require(regions.size() == inputs.rows(), "regions must have an entry for each row");
  const std::set<std::int32_t> numbers(regions.begin(), regions.end());
  const std::size_t count = numbers.size();
  require(count <= max_rules, "there are over 256 regions");
  require(*numbers.begin() == 0 && std::size_t(*numbers.rbegin()) == count - 1,
          "regions must be numbered from 0, without gaps");
  if (count == 1) return everywhere(inputs.columns());
  const nn::Options options{.hidden_layer_sizes = {{12 + count}},
                            .activation = nn::Activation::tanh,
                            .solver = nn::Solver::lbfgs,
                            .alpha = 0.01,
                            .seed = seed,
                            .tol = 1e-6};
  return nn::train({inputs, nn::Classes{regions, count}, nn::Output::softmax}, options, execution)
      .ensemble;
}

}  // namespace etalonic::fuzzy
