#include "online/filter.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "etalonic/error.hpp"
#include "online/scaler.hpp"
#include "runtime/random.hpp"

namespace etalonic::online {
namespace {

using nn::Law;

constexpr double most_variance = 1e5;
// How far one result can move a gain, in units of its usual evidence.
constexpr double rate_pace = 0.1, integral_pace = 0.03, derivative_pace = 0.008;
constexpr double integral_leak = 0.6, trace_decay = 0.9;

/// The share of each new value in a running mean that starts as a plain mean.
double share_of_newest(double count, double least) noexcept { return std::max(1 / count, least); }

/// The evidence over its usual size, so that tuning keeps one pace on any stream.
double standardized(double evidence, Gain& gain, double share) noexcept {
  gain.power += (evidence * evidence - gain.power) * share;
  return evidence / std::sqrt(gain.power + 1e-60);
}

}  // namespace

void draw_weights(const nn::Architecture& architecture, std::uint64_t seed,
                  std::span<double> weights) noexcept {
  Random random(seed);
  const auto layers = architecture.layers();
  for (const nn::Layer& layer : layers) {
    const bool hidden = &layer != &layers.back();
    const double spread = hidden ? 0.7 / std::sqrt(double(layer.inputs + 1)) : 0.3;
    for (std::size_t i = layer.first_weight; i < layer.bias(layer.units); ++i) {
      weights[i] = layers.size() > 1 ? spread * random.normal() : 0;
    }
  }
}

Filter::Filter(const nn::Network& network, std::size_t moving, double prior, double drift,
               const nn::OnlineOptions& options)
    : pass_(network.architecture), moving_(moving), first_moving_(network.weights.size() - moving) {
  const Law law = options.law;
  const std::size_t stride = simd::padded<double>(moving);
  if (has_covariance(law) && moving > max_moving) {
    throw InputError("the network has " + std::to_string(moving) + " weights, and the " +
                     std::string(name(law)) + " law takes " + std::to_string(max_moving) +
                     "; use fewer inputs, lags or units, or the descent law");
  }
  const std::optional<double> rate = has_covariance(law) ? options.drift : options.learning_rate;
  tunes_rate_ = !rate;
  tunes_integral_ = law == Law::pid && !options.integral_gain;
  tunes_derivative_ = (law == Law::pid || law == Law::speed_gradient) && !options.derivative_gain;
  memory_.rate.value = rate.value_or(has_covariance(law) ? drift : 0.5);
  memory_.integral_gain.value = options.integral_gain.value_or(0);
  memory_.derivative_gain.value = options.derivative_gain.value_or(0);

  weights_.resize(first_moving_ + stride);
  std::ranges::copy(network.weights, weights_.begin());
  jacobian_.resize(weights_.size());
  vectors_.resize(6 * stride);
  if (!has_covariance(law)) return;

  // A process mostly drifts in level, and least in the shape that hidden units hold.
  const std::size_t last_layer = network.architecture.layers().back().first_weight;
  for (std::size_t i = 0; i < moving; ++i) {
    diagonal_.push_back({simd::covariance_row(i) + i, first_moving_ + i < last_layer ? 0.2 : 1});
  }
  diagonal_.back().drift_share = 3;
  covariance_.resize(simd::covariance_row(moving));
  reset_covariance(prior);
}

Filter::Filter(const nn::Network& network, const Saved& saved, const nn::OnlineOptions& options)
    : Filter(network, saved.step.size(), 0, 0, options) {
  memory_ = saved.memory;
  const simd::FilterVectors to = vectors();
  std::ranges::copy(saved.step, to.step);
  std::ranges::copy(saved.change, to.change);
  std::ranges::copy(saved.integral, to.integral);
  std::ranges::copy(saved.trace, to.trace);
  const double* value = saved.covariance.data();
  for (std::size_t i = 0; i < diagonal_.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j, ++value) {
      covariance_[simd::covariance_row(i) + j] = *value;
      if (i < simd::padded<double>(j + 1)) covariance_[simd::covariance_row(j) + i] = *value;
    }
  }
}

simd::FilterVectors Filter::vectors() noexcept {
  const auto row = [&](std::size_t index) { return &vectors_[index * (vectors_.size() / 6)]; };
  return {.count = moving_,
          .jacobian = &jacobian_[first_moving_],
          .weights = &weights_[first_moving_],
          .direction = row(0),
          .pending = row(1),
          .step = row(2),
          .change = row(3),
          .integral = row(4),
          .trace = row(5)};
}

void Filter::reset_covariance(double prior) noexcept {
  std::ranges::fill(vectors_, 0);
  std::ranges::fill(covariance_, 0);
  for (const auto [at, share] : diagonal_) covariance_[at] = prior * std::min(share, 1.0);
}

void Filter::restart(std::uint64_t seed) noexcept {
  draw_weights(pass_.architecture(), seed, weights_);
  reset_covariance(100);
  memory_.count = memory_.noise = 0;
  if (tunes_rate_ && !covariance_.empty()) memory_.rate.value = 0.1;
}

/// Each gain follows the gradient of this error: would more of its term have made it smaller?
void Filter::tune(const simd::Projections& along, double error) noexcept {
  const double share = share_of_newest(memory_.count, 0.02);
  auto& [count, noise, rate, integral, derivative] = memory_;
  if (tunes_rate_) {
    const double factor = 1 + rate_pace * standardized(error * along.trace, rate, share);
    rate.value = covariance_.empty() ? std::clamp(rate.value * factor, 0.1, 1.0)
                                     : std::clamp(rate.value * factor, 1e-6, 4.0);
  }
  if (tunes_integral_) {
    const double change = integral_pace * standardized(error * along.integral, integral, share);
    integral.value = std::clamp(integral.value + change, 0.0, 1.3);
  }
  if (tunes_derivative_) {
    const double change = derivative_pace * standardized(error * along.change, derivative, share);
    derivative.value = std::clamp(derivative.value + change, -0.4, 0.4);
  }
}

void Filter::plan(double error, double trust) noexcept {
  planned_.reset();
  error = std::clamp(error * trust, -outlier, outlier);
  if (std::abs(error) < 1e-12) return;  // or the sums would decay into slow subnormal numbers
  const simd::FilterKernels& kernels = simd::filter_kernels();
  const simd::FilterVectors at = vectors();
  pass_.jacobian(weights_, 0, jacobian_);
  if (trust < 1) {
    for (double& slope : jacobian_) slope *= trust;
  }
  const bool descends = covariance_.empty();
  if (descends) {
    std::copy_n(at.jacobian, moving_, at.direction);
  } else {
    kernels.direct(covariance_.data(), at);
  }
  const simd::Projections along = kernels.project(at);
  if (!(along.direction >= 0 && along.direction < 1e30)) {
    return reset_covariance(1);  // it was lost to rounding
  }

  // An error far above the recent ones is cut down. If such errors last, the limit soon rises.
  const double kept = 1 / (1 + along.direction);
  if (const double most = outlier * outlier * (memory_.noise + 1e-8);
      ++memory_.count > 10 && error * error * kept > most) {
    error = std::copysign(std::sqrt(most / kept), error);
  }
  memory_.noise += (error * error * kept - memory_.noise) * share_of_newest(memory_.count, 0.03);
  tune(along, error);

  const double gain = descends ? memory_.rate.value * kept : kept;
  planned_ = {.step = gain * error,
              .pending = std::sqrt(kept),
              .integral_gain = memory_.integral_gain.value,
              .derivative_gain = memory_.derivative_gain.value,
              .leak = integral_leak,
              .trace_decay = trace_decay,
              .trace = gain * (error * kept - trace_decay * along.trace)};
}

void Filter::move() noexcept {
  if (!planned_) return;
  simd::filter_kernels().move(vectors(), *planned_);
  // The cap keeps the variance of weights that the samples say nothing about from winding up.
  const double rate = memory_.rate.value;
  double* const covariance = covariance_.data();
  for (const auto [index, share] : diagonal_) {
    covariance[index] = std::min(covariance[index] + rate * share, most_variance);
  }
}

nn::Network Filter::network() const {
  const auto end = weights_.begin() + std::ptrdiff_t(first_moving_ + moving_);
  return {pass_.architecture(), {weights_.begin(), end}};
}

Filter::Saved Filter::saved() const {
  Filter copy = *this;
  const simd::FilterVectors from = copy.vectors();
  const auto list = [&](const double* values) { return std::vector(values, values + moving_); };
  Saved saved{memory_, list(from.step), list(from.change), list(from.integral), list(from.trace),
              {}};
  if (covariance_.empty()) return saved;
  simd::filter_kernels().direct(copy.covariance_.data(), from);  // settles what is pending
  for (std::size_t i = 0; i < moving_; ++i) {
    const double* row = &copy.covariance_[simd::covariance_row(i)];
    saved.covariance.insert(saved.covariance.end(), row, row + i + 1);
  }
  return saved;
}

}  // namespace etalonic::online
