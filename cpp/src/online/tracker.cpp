#include "online/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "etalonic/error.hpp"
#include "runtime/random.hpp"

namespace etalonic::online {
namespace {

using Member = Tracker::Member;

std::vector<Member> new_members(std::size_t inputs, const nn::OnlineOptions& options) {
  Random random(options.seed, 0);
  std::vector<Member> members;
  const auto add = [&](std::vector<std::size_t> sizes, double prior, double drift) {
    sizes.insert(sizes.begin(), inputs);
    sizes.push_back(1);
    const nn::Architecture shape(sizes);
    std::vector<double> weights(shape.weight_count());
    draw_weights(shape, random.next(), weights);
    members.push_back({Filter({shape, weights}, weights.size(), prior, drift, options)});
  };
  if (options.hidden_layer_sizes) {
    add(*options.hidden_layer_sizes, 100, 0.01);
    return members;
  }
  add({}, 170, 0.01);
  // A step costs the square of the weights, and many weights are slow to learn.
  if (const std::size_t units = std::min<std::size_t>(6, 400 / (inputs + 2)); units > 1) {
    add({units}, 100, 0.003);  // steady
    add({units}, 200, 1);      // nimble
  }
  return members;
}

std::vector<Member> trained_members(const nn::Ensemble& trained, const nn::OnlineOptions& options) {
  require_one_quantity(trained);
  require(!options.hidden_layer_sizes, "hidden_layer_sizes is set by the trained networks");
  std::vector<Member> members;
  for (const nn::Network& network : trained.networks()) {
    const std::size_t all = network.weights.size();
    const std::size_t last_layer = network.architecture.layers().back().inputs + 1;
    members.push_back(
        {Filter(network, all <= 256 ? all : last_layer, 1, 0.01, options), network.shares[0]});
  }
  return members;
}

std::vector<Scaler> fixed_scalers(const nn::Ensemble& trained) {
  std::vector<Scaler> scalers;
  for (const auto& [offsets, scales] : {trained.input_scaling(), trained.output_scaling()}) {
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      scalers.push_back({.all = {.mean = offsets[i]}, .scale = scales[i]});
    }
  }
  return scalers;
}

/// Not yet normalised. The quick loss follows a change of leader, the slow one ignores luck.
double share_of(const Member& member) noexcept {
  const double loss = member.quick_loss * member.slow_loss + 1e-60;
  return member.prior_share / (loss * loss);
}

}  // namespace

void require_one_quantity(const nn::Ensemble& trained) {
  require(trained.outputs() == 1 && trained.output() == nn::Output::identity,
          "online learning starts from perceptrons trained for one quantity by squared error");
}

Tracker::Tracker(std::size_t inputs, const nn::OnlineOptions& options)
    : Tracker(new_members(inputs, options), std::vector<Scaler>(inputs + 1), true, 0) {}

Tracker::Tracker(const nn::Ensemble& trained, const nn::OnlineOptions& options)
    : Tracker(trained_members(trained, options), fixed_scalers(trained), false, 0) {}

Tracker::Tracker(std::vector<Member> members, std::vector<Scaler> scalers, bool rescales,
                 std::uint64_t results)
    : members_(std::move(members)),
      scalers_(std::move(scalers)),
      rescales_(rescales),
      results_(results),
      scaled_(scalers_.size() - 1) {}

/// Scales that rest on a few samples can be far too small, so the networks are faded in.
double Tracker::output_scale() const noexcept {
  const double say = rescales_ ? std::clamp((double(results_) - 3) / 4, 0.0, 1.0) : 1;
  return say * scalers_.back().scale;
}

double Tracker::predict(std::span<const double> inputs) noexcept {
  inputs_ = inputs;
  double farthest = outlier;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    scaled_[i] = scalers_[i].scaled(inputs[i]);
    farthest = std::max(farthest, std::abs(scaled_[i]));
  }
  trust_ = outlier / farthest;
  double sum = 0, total = 0;
  for (Member& member : members_) total += share_of(member);
  for (Member& member : members_) {
    member.output = member.filter.predict(scaled_);
    sum += share_of(member) / total * member.output;
  }
  return scalers_.back().all.mean + output_scale() * sum;
}

void Tracker::learn(double result) noexcept {
  ++results_;
  score(result);
  // Early on, each sample moves the scaling so far that the networks must be run again.
  const bool rescale_first = rescales_ && results_ < 256;
  if (rescale_first) rescale(result), predict(inputs_);
  // A wild result must not send the weights where no later one can reach them.
  double target = scalers_.back().scaled(result);
  if (rescales_) target = std::clamp(target, -outlier, outlier);
  for (Member& member : members_) member.filter.plan(target - member.output, trust_);
  if (rescales_ && !rescale_first) rescale(result);
  for (Member& member : members_) member.filter.move();
  if (rescales_ && members_.size() == 3 && results_ % 1000 == 0) renew();
}

/// A network can settle in a poor shape, or be saturated by a change of scale. So the last one
/// starts afresh if it adds little to the linear model or lags behind the other, which remembers.
void Tracker::renew() noexcept {
  Member& last = members_[2];
  if (last.slow_loss < std::min(0.5 * members_[0].slow_loss, 1.5 * members_[1].slow_loss)) return;
  last.filter.restart(results_);
  last.quick_loss = last.slow_loss = 1;
}

void Tracker::score(double result) noexcept {
  const double target = scalers_.back().scaled(result), young = 3 / double(results_ + 2);
  for (Member& member : members_) {
    const double error = (target - member.output) * trust_;
    // A spike is cut down, or it would hide the members' differences for long.
    const double most = results_ > 10 ? 100 * member.slow_loss + 1e-8 : 1e4;
    const double loss = std::min({error * error, most, 1e12}) + 1e-30;
    member.quick_loss += (loss - member.quick_loss) * std::max(young, 0.33);
    member.slow_loss += (loss - member.slow_loss) * std::max(young, 0.025);
  }
}

void Tracker::rescale(double result) noexcept {
  for (std::size_t i = 0; i < inputs_.size(); ++i) scalers_[i].add(inputs_[i]);
  scalers_.back().add(result);
}

nn::Ensemble Tracker::ensemble() const {
  std::vector<nn::Network> networks;
  double total = 0;
  for (const Member& member : members_) total += share_of(member);
  for (const Member& member : members_) {
    networks.emplace_back(member.filter.network()).shares = {share_of(member) / total};
  }
  // A scale cannot be 0, so a column that has not varied gets one that silences it.
  nn::Scaling inputs;
  for (const Scaler& scaler : std::span(scalers_).first(scaled_.size())) {
    inputs.offsets.push_back(scaler.all.mean);
    inputs.scales.push_back(scaler.scale != 0 ? scaler.scale : 1e300);
  }
  const double scale = std::isnormal(output_scale()) ? output_scale() : 1e-300;
  return {std::move(networks), inputs, {{scalers_.back().all.mean}, {scale}}};
}

}  // namespace etalonic::online
