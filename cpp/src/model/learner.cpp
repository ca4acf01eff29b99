#include <algorithm>
#include <cmath>
#include <utility>

#include "etalonic/model/networks.hpp"
#include "model/learner_state.hpp"
#include "model/predictor.hpp"

namespace etalonic {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t most_values = std::size_t{1} << 22;

bool is_usable(double reading) noexcept { return std::abs(reading) <= online::largest_reading; }

/// Each input at each lag, with a feature for each category; then the result, as input `count`.
std::vector<Feature> lagged_features(const std::vector<Input>& inputs, Lags lags, bool delayed) {
  std::size_t per_lag = 0;
  for (const Input& input : inputs) per_lag += std::max<std::size_t>(input.categories.size(), 1);
  require(double(per_lag) * (double(lags.inputs) + 1) + double(lags.results) <= 1e6,
          "the inputs and lags give over a million features");
  std::vector<Feature> features;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const std::size_t categories = inputs[input].categories.size();
    for (std::size_t lag = 0; lag <= lags.inputs; ++lag) {
      if (categories == 0) features.push_back({input, lag});
      for (std::size_t code = 0; code < categories; ++code) features.push_back({input, lag, code});
    }
  }
  // Without a delay, a sample's own result is the one to predict.
  for (std::size_t lag = 0; lag < lags.results; ++lag) {
    features.push_back({inputs.size(), delayed ? lag : lag + 1});
  }
  const auto is_plain = [](const Feature& feature) { return !feature.lag && !feature.category; };
  return std::ranges::all_of(features, is_plain) ? std::vector<Feature>{} : features;
}

}  // namespace

std::size_t Learner::State::depth_of(const Schema& schema, std::size_t delay) {
  std::size_t lag = 0;
  for (const Feature& feature : schema.features) lag = std::max(lag, feature.lag);
  require((double(lag) + double(delay) + 1) * double(schema.inputs.size()) <= most_values,
          "the delay and lags would keep over 4 million readings");
  return lag + delay + 1;
}

template <class Visit>
void Learner::State::for_each_reading(std::size_t age, Visit visit) {
  const MatrixView<const double> samples = history.samples();
  const std::size_t row = samples.rows() - 1 - age;
  if (schema.features.empty()) {
    for (std::size_t i = 0; i < samples.columns(); ++i) {
      visit(schema.inputs[i], samples(row, i), false);
    }
  }
  for (const Feature& feature : schema.features) {
    visit(schema.inputs[feature.input], samples(row - feature.lag, feature.input),
          feature.impute.has_value());
  }
}

Status Learner::State::predict(std::size_t age, double& prediction) {
  Status status = Status::ok;
  for_each_reading(age, [&](const Input& input, double reading, bool can_impute) {
    if (!is_usable(reading)) {
      const bool imputed = can_impute && std::isnan(reading);
      status = std::max(status, imputed ? Status::imputed : Status::unusable);
    } else if (reading < input.low || reading > input.high) {
      status = std::max(status, Status::outside);
    }
  });
  prediction = missing;
  if (status == Status::unusable) return status;
  const MatrixView<const double> samples = history.samples();
  const std::size_t row = samples.rows() - 1 - age;
  if (!features.empty()) {
    make_features(schema.features, samples, row, {features.data(), 1, features.size()});
  }
  prediction = tracker.predict(features.empty() ? samples.row(row) : features);
  return status;
}

void Learner::State::learn(std::size_t age, double result) noexcept {
  tracker.learn(result);
  for_each_reading(age, [](Input& input, double reading, bool) {
    if (!input.categories.empty() && reading < 0) return;  // an unseen category stays unseen
    input.low = std::min(input.low, reading);
    input.high = std::max(input.high, reading);
  });
}

Learner::Learner(std::vector<Input> inputs, std::string target, Lags lags,
                 const LearnerOptions& options) {
  online::validate(options.online);
  require(!inputs.empty(), "a learner needs an input");
  std::vector<Feature> features = lagged_features(inputs, lags, options.delay > 0);
  if (lags.results > 0) {
    const bool named = !inputs.front().name.empty();
    inputs.push_back({.name = !named ? "" : target.empty() ? "result" : target});
  }
  for (Input& input : inputs) input.low = HUGE_VAL, input.high = -HUGE_VAL;
  // The type is named: GCC 12 destroys a bare {...} with owners and constants in it twice if a
  // later initialiser of the enclosing aggregate throws.
  State::Schema schema{std::move(inputs), std::move(features), lags.results > 0,
                       Output{.names = {target.empty() ? "0" : target}}};
  online::Tracker tracker(schema.feature_count(), options.online);
  state_ = std::make_unique<State>(State{std::move(schema), options, std::move(tracker)});
  networks();  // refuses repeated names now, not when it is saved
}

Learner::Learner(const Model& trained, const LearnerOptions& options) {
  online::validate(options.online);
  require(!trained.tiles(), "online learning takes rows, not tiles");
  online::Tracker tracker(ensemble_of(trained), options.online);
  State::Schema schema{trained.inputs(), trained.features(), false, trained.output(),
                       trained.metadata()};
  state_ = std::make_unique<State>(State{std::move(schema), options, std::move(tracker)});
}

Estimate Learner::update(std::span<const double> readings, double result) {
  require(readings.size() == inputs().size(), "a sample needs one reading for each input");
  State& state = *state_;
  const LearnerOptions& options = state.options;
  Estimate estimate{
      .prediction = missing,
      .baseline = state.latest_result,
      .status = Status::ok,
      .new_result = is_usable(result) && !(options.held && result == state.latest_result),
      .learned = false};
  ++state.smoother.gap;
  if (estimate.new_result) {
    state.latest_result = result;
    if (const double width = options.online.smoothing) result = state.smoother.add(result, width);
  }
  std::ranges::copy(readings, state.sample.begin());
  if (state.schema.sees_results) state.sample.back() = state.latest_result;
  state.history.add(state.sample);

  const auto learn_if_complete = [&](Status status) {
    estimate.learned = estimate.new_result && status <= Status::outside;
    if (estimate.learned) state.learn(options.delay, result);
  };
  // A late result is of the past, so this sample's prediction may profit from it.
  if (options.delay > 0 && estimate.new_result) {
    estimate.baseline = state.latest_result;
    learn_if_complete(state.predict(options.delay, estimate.prediction));
  }
  estimate.status = state.predict(0, estimate.prediction);
  if (!state.tracker.has_learned() && estimate.status != Status::unusable) {
    estimate.prediction = options.first_guess;
  }
  if (options.delay == 0) learn_if_complete(estimate.status);
  return estimate;
}

Model Learner::networks() const {
  const State::Schema& schema = state_->schema;
  model::Parts parts = make_model(state_->tracker.ensemble(), schema.output).parts();
  parts.inputs = schema.inputs;
  for (Input& input : parts.inputs) {
    if (input.low > input.high) input.low = -HUGE_VAL, input.high = HUGE_VAL;
  }
  parts.features = schema.features;
  parts.metadata = schema.metadata;
  return Model(std::move(parts));
}

std::span<const Input> Learner::inputs() const noexcept {
  const State::Schema& schema = state_->schema;
  return {schema.inputs.data(), schema.inputs.size() - schema.sees_results};
}

const std::string& Learner::target() const noexcept { return state_->schema.target; }
const LearnerOptions& Learner::options() const noexcept { return state_->options; }

Learner::Learner(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Learner::Learner(const Learner& other) : state_(std::make_unique<State>(*other.state_)) {}
Learner::Learner(Learner&&) noexcept = default;
Learner::~Learner() = default;

Learner& Learner::operator=(Learner other) noexcept {
  state_.swap(other.state_);
  return *this;
}

}  // namespace etalonic
