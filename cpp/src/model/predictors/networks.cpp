#include "etalonic/model/networks.hpp"

#include <array>
#include <utility>

#include "model/predictor.hpp"
#include "model/predictors/networks.hpp"

namespace etalonic::model {
namespace {

constexpr std::array<std::string_view, 2> precisions{"float32", "float64"};

class Networks final : public Adapter<nn::Ensemble> {
 public:
  using Adapter::Adapter;

  Traits traits() const override {
    return {.kind = "networks",
            .features = engine.inputs(),
            .scores = engine.outputs(),
            .scratch_bytes = engine.scratch_bytes(),
            .row_nanoseconds = 3 + weights_in(engine) / 80};
  }

  void predict_row(std::span<const float> row, std::span<float> scores,
                   std::byte* scratch) const noexcept override {
    engine.predict_row(row.data(), scores.data(), scratch);
  }

  void predict_row(std::span<const double> row, std::span<double> scores,
                   std::byte* scratch) const noexcept override {
    engine.predict_row(row.data(), scores.data(), scratch);
  }

  void write(Writer& out) const override { write_ensemble(engine, out); }
};

Writer written(const nn::Scaling& scaling) {
  Writer out;
  out.numbers("offsets", scaling.offsets).numbers("scales", scaling.scales);
  return out;
}

nn::Scaling read_scaling(const Reader& in) { return {in.numbers("offsets"), in.numbers("scales")}; }

Answer answer_of(nn::Output output) {
  return output == nn::Output::softmax    ? Answer::probabilities
         : output == nn::Output::logistic ? Answer::labels
                                          : Answer::quantities;
}

}  // namespace

double weights_in(const nn::Ensemble& ensemble) {
  double count = 0;
  for (const nn::Network& network : ensemble.networks()) count += double(network.weights.size());
  return count;
}

void write_ensemble(const nn::Ensemble& ensemble, Writer& out) {
  std::vector<Writer> networks;
  for (const auto& [architecture, weights, shares] : ensemble.networks()) {
    Writer& network = networks.emplace_back();
    network.numbers("sizes", architecture.sizes())
        .text("activation", name(architecture.activation()))
        .numbers("shares", shares);
    if (ensemble.precision() == nn::Precision::float32) {
      network.numbers("weights", std::vector<float>(weights.begin(), weights.end()));
    } else {
      network.numbers("weights", weights);
    }
  }
  out.choice("precision", ensemble.precision(), precisions)
      .text("output", name(ensemble.output()))
      .object("input_scaling", written(ensemble.input_scaling()))
      .object("output_scaling", written(ensemble.output_scaling()))
      .objects("networks", std::move(networks));
}

nn::Ensemble read_ensemble(const Reader& in) {
  const auto precision = in.choice<nn::Precision>("precision", precisions);
  const nn::Output output = nn::output_named(in.text("output"));
  std::vector<nn::Network> networks;
  for (const Reader& network : in.objects("networks")) {
    const nn::Architecture architecture(network.numbers<std::size_t>("sizes"),
                                        nn::activation_named(network.text("activation")), output);
    auto weights = network.numbers("weights", architecture.weight_count());
    if (precision == nn::Precision::float32) {
      const auto rounded = network.numbers<float>("weights");
      weights.assign(rounded.begin(), rounded.end());
    }
    networks.push_back(
        {architecture, std::move(weights), network.numbers("shares", architecture.outputs())});
  }
  return {std::move(networks), read_scaling(in.object("input_scaling")),
          read_scaling(in.object("output_scaling")), precision};
}

std::shared_ptr<const Predictor> read_networks(const Reader& in) {
  return std::make_shared<Networks>(read_ensemble(in));
}

}  // namespace etalonic::model

namespace etalonic {

Model make_model(nn::Ensemble ensemble) {
  const Answer answer = model::answer_of(ensemble.output());
  return make_model(std::move(ensemble), {.answer = answer});
}

Model make_model(nn::Ensemble ensemble, Output output) {
  require(output.answer == model::answer_of(ensemble.output()),
          "the kind of answer must suit the networks' output function");
  return Model({std::make_shared<model::Networks>(std::move(ensemble)), std::move(output)});
}

const nn::Ensemble& ensemble_of(const Model& model) {
  return model::engine_of<model::Networks>(model, "this is not a perceptron model");
}

}  // namespace etalonic
