// All that a Learner holds. learner.cpp runs it, and learner_file.cpp saves and restores it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "etalonic/learner.hpp"
#include "online/smoother.hpp"
#include "online/tracker.hpp"

namespace etalonic {

/// The latest samples. Each is kept twice, so that they always lie in order without being moved.
class SampleHistory {
 public:
  SampleHistory(std::size_t depth, std::size_t width)
      : rows_(2 * depth, width, std::numeric_limits<double>::quiet_NaN()), depth_(depth) {}

  /// The oldest first.
  MatrixView<const double> samples() const noexcept { return rows_.view().block(next_, depth_); }

  void add(std::span<const double> sample) noexcept {
    std::ranges::copy(sample, rows_.row(next_).begin());
    std::ranges::copy(sample, rows_.row(next_ + depth_).begin());
    next_ = next_ + 1 == depth_ ? 0 : next_ + 1;
  }

 private:
  Matrix<double> rows_;
  std::size_t depth_, next_ = 0;
};

struct Learner::State {
  /// What the learner's model takes and gives.
  struct Schema {
    std::vector<Input> inputs;
    std::vector<Feature> features;
    bool sees_results;  ///< Then the last input is the latest known result.
    Output output;
    Metadata metadata{};
    std::string target = output.names.front() == "0" ? "" : output.names.front();

    std::size_t feature_count() const noexcept {
      return features.empty() ? inputs.size() : features.size();
    }
  };

  /// The samples to keep. It refuses lags and delays that would take too much memory.
  static std::size_t depth_of(const Schema& schema, std::size_t delay);

  Schema schema;
  LearnerOptions options;
  online::Tracker tracker;
  SampleHistory history{depth_of(schema, options.delay), schema.inputs.size()};
  online::Smoother smoother{};
  double latest_result = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> sample = std::vector<double>(schema.inputs.size());
  std::vector<double> features = std::vector<double>(schema.features.size());

  /// Runs the tracker on the sample that came `age` samples ago.
  Status predict(std::size_t age, double& prediction);
  /// Learns the result of the sample that predict() last ran on.
  void learn(std::size_t age, double result) noexcept;
  /// Calls `visit(input, reading, can_impute)` for each reading behind that sample's features.
  template <class Visit>
  void for_each_reading(std::size_t age, Visit visit);
};

}  // namespace etalonic
