// The "learner" section of a model file. The weights are those of the model's networks.
#include <cmath>
#include <utility>

#include "etalonic/model/networks.hpp"
#include "model/learner_state.hpp"
#include "model/predictor.hpp"

namespace etalonic {
namespace {

using model::Allow;
using model::Reader;
using model::Writer;
using online::Filter;
using online::Scaler;
using online::Smoother;
using online::Tracker;

// Each list of keys serves both directions: `field(key, number)` writes the number or sets it.

void fields(Scaler& scaler, auto field) {
  field("count", scaler.all.count);
  field("mean", scaler.all.mean);
  field("variance", scaler.all.variance);
  field("scale", scaler.scale);
  field("block_count", scaler.block.count);
  field("block_mean", scaler.block.mean);
  field("block_variance", scaler.block.variance);
  field("last", scaler.last);
  field("repeats", scaler.repeats);
  field("outliers", scaler.outliers);
}

void fields(Smoother& smoother, auto field) {
  field("seen", smoother.seen);
  field("gap", smoother.gap);
  field("level", smoother.level);
  field("slope", smoother.slope);
  field("level_variance", smoother.level_variance);
  field("covariance", smoother.covariance);
  field("slope_variance", smoother.slope_variance);
}

void fields(Filter::Memory& memory, auto field) {
  field("count", memory.count);
  field("noise", memory.noise);
  field("rate", memory.rate.value);
  field("rate_power", memory.rate.power);
  field("integral_gain", memory.integral_gain.value);
  field("integral_power", memory.integral_gain.power);
  field("derivative_gain", memory.derivative_gain.value);
  field("derivative_power", memory.derivative_gain.power);
}

void fields(nn::OnlineOptions& options, auto field) {
  field("learning_rate", options.learning_rate);
  field("drift", options.drift);
  field("integral_gain", options.integral_gain);
  field("derivative_gain", options.derivative_gain);
}

Writer written(auto numbers) {
  Writer out;
  fields(numbers, [&](const char* key, std::optional<double> number) {
    if (number) out.number(key, *number);
  });
  return out;
}

template <class Numbers>
Numbers read(const Reader& in) {
  Numbers numbers;
  fields(numbers, [&]<class T>(const char* key, T& number) {
    if (std::is_same_v<T, double> || in.has(key)) number = in.number(key);
  });
  return numbers;
}

Writer write_options(const LearnerOptions& options) {
  const nn::OnlineOptions& online = options.online;
  Writer out = written(online);
  out.text("law", name(online.law)).number("smoothing", online.smoothing);
  out.words("seed", {&online.seed, 1}).number("first_guess", options.first_guess);
  if (online.hidden_layer_sizes) out.numbers("hidden_layer_sizes", *online.hidden_layer_sizes);
  out.number("delay", options.delay).flag("held", options.held);
  return out;
}

LearnerOptions read_options(const Reader& in) {
  auto online = read<nn::OnlineOptions>(in);
  online.law = nn::law_named(in.text("law"));
  online.smoothing = in.number("smoothing");
  online.seed = in.words("seed", 1)[0];
  if (in.has("hidden_layer_sizes")) {
    online.hidden_layer_sizes = in.numbers<std::size_t>("hidden_layer_sizes");
  }
  online::validate(online);
  return {in.size("delay", 0), in.flag("held"), in.number("first_guess", Allow::missing), online};
}

Writer write_member(const Tracker::Member& member) {
  const Filter::Saved saved = member.filter.saved();
  Writer out = written(saved.memory);
  out.number("prior_share", member.prior_share);
  out.number("quick_loss", member.quick_loss).number("slow_loss", member.slow_loss);
  out.numbers("step", saved.step).numbers("change", saved.change);
  out.numbers("integral", saved.integral).numbers("trace", saved.trace);
  out.numbers("covariance", saved.covariance);
  return out;
}

Tracker::Member read_member(const Reader& in, const nn::Network& network,
                            const nn::OnlineOptions& options) {
  const std::vector<double> step = in.numbers("step");
  const std::size_t moving = step.size();
  in.check(moving > 0 && moving <= network.weights.size(), "step", "does not suit the network");
  const std::size_t triangle = online::has_covariance(options.law) ? moving * (moving + 1) / 2 : 0;
  const Filter::Saved saved{read<Filter::Memory>(in),     step,
                            in.numbers("change", moving), in.numbers("integral", moving),
                            in.numbers("trace", moving),  in.numbers("covariance", triangle)};
  return {Filter(network, saved, options), in.number("prior_share"), in.number("quick_loss"),
          in.number("slow_loss")};
}

Tracker read_tracker(const Reader& in, const nn::Ensemble& ensemble,
                     const nn::OnlineOptions& options) {
  online::require_one_quantity(ensemble);
  std::vector<Tracker::Member> members;
  for (const Reader& member : in.objects("filters", ensemble.networks().size())) {
    members.push_back(read_member(member, ensemble.networks()[members.size()], options));
  }
  std::vector<Scaler> scalers;
  for (const Reader& scaler : in.objects("scalers", ensemble.inputs() + 1)) {
    scalers.push_back(read<Scaler>(scaler));
  }
  return {std::move(members), std::move(scalers), in.flag("rescales"),
          in.number<std::uint64_t>("results")};
}

}  // namespace

Model Learner::model() const {
  const Tracker& tracker = state_->tracker;
  std::vector<Writer> filters, scalers;
  for (const Tracker::Member& member : tracker.members()) filters.push_back(write_member(member));
  for (const Scaler& scaler : tracker.scalers()) scalers.push_back(written(scaler));
  const MatrixView<const double> samples = state_->history.samples();
  Writer out;
  out.text("kind", "online")
      .object("options", write_options(state_->options))
      .flag("sees_results", state_->schema.sees_results)
      .number("latest_result", state_->latest_result)
      .numbers("samples", std::span(samples.data(), samples.rows() * samples.columns()))
      .object("smoother", written(state_->smoother))
      .number("results", tracker.results())
      .flag("rescales", tracker.rescales())
      .objects("scalers", std::move(scalers))
      .objects("filters", std::move(filters));
  model::Parts parts = networks().parts();
  parts.learner = std::make_shared<model::Value>(out.take());
  return Model(std::move(parts));
}

bool Learner::can_resume(const Model& model) noexcept {
  const auto& learner = model.parts().learner;
  const auto* members = learner ? learner->as<model::Value::Object>() : nullptr;
  return members && std::ranges::any_of(*members, [](const model::Member& member) {
           const auto* text = member.value.as<std::string>();
           return member.key == "kind" && text && *text == "online";
         });
}

Learner Learner::resume(const Model& saved) {
  require(can_resume(saved) && !saved.tiles(), "this model was not saved by an online learner");
  const Reader in(*saved.parts().learner, "learner");
  const LearnerOptions options = read_options(in.object("options"));
  Tracker tracker = read_tracker(in, ensemble_of(saved), options.online);
  State::Schema schema{saved.inputs(), saved.features(), in.flag("sees_results"), saved.output(),
                       saved.metadata()};
  in.check(schema.inputs.size() > schema.sees_results, "sees_results", "leaves no input");
  if (!tracker.has_learned()) {
    for (Input& input : schema.inputs) input.low = HUGE_VAL, input.high = -HUGE_VAL;
  }
  const Matrix<double> samples = in.matrix("samples", State::depth_of(schema, options.delay),
                                           schema.inputs.size(), Allow::missing);
  auto state = std::make_unique<State>(State{std::move(schema), options, std::move(tracker)});
  for (std::size_t row = 0; row < samples.rows(); ++row) state->history.add(samples.row(row));
  state->smoother = read<Smoother>(in.object("smoother"));
  state->latest_result = in.number("latest_result", Allow::missing);
  return Learner(std::move(state));
}

}  // namespace etalonic
