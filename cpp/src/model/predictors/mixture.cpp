#include "etalonic/model/mixture.hpp"

#include <utility>

#include "model/predictor.hpp"
#include "model/predictors/networks.hpp"

namespace etalonic::model {
namespace {

double weights_in(const nn::Ensemble& ensemble) {
  double count = 0;
  for (const nn::Network& network : ensemble.networks()) count += double(network.weights.size());
  return count;
}

class Rules final : public Predictor {
 public:
  explicit Rules(fuzzy::Mixture rules) : mixture(std::move(rules)) {}

  Traits traits() const override {
    double nanoseconds = weights_in(mixture.memberships()) / 20;
    for (const nn::Ensemble& rule : mixture.conclusions()) nanoseconds += 3 + weights_in(rule) / 20;
    return {.kind = "mixture",
            .features = mixture.inputs(),
            .scores = mixture.outputs(),
            .block_rows = fuzzy::Mixture::block_rows,
            .scratch_bytes = mixture.scratch_bytes(),
            .row_nanoseconds = nanoseconds};
  }

  void predict(MatrixView<const float> rows, MatrixView<float> scores,
               std::byte* scratch) const noexcept override {
    mixture.predict(rows, scores, scratch);
  }

  void predict(MatrixView<const double> rows, MatrixView<double> scores,
               std::byte* scratch) const noexcept override {
    mixture.predict(rows, scores, scratch);
  }

  void write(Writer& out) const override {
    Writer memberships;
    write_ensemble(mixture.memberships(), memberships);
    std::vector<Writer> conclusions;
    for (const nn::Ensemble& rule : mixture.conclusions()) {
      write_ensemble(rule, conclusions.emplace_back());
    }
    out.object("memberships", std::move(memberships))
        .objects("conclusions", std::move(conclusions));
  }

  const fuzzy::Mixture mixture;
};

}  // namespace

std::shared_ptr<const Predictor> read_mixture(const Reader& in) {
  std::vector<nn::Ensemble> conclusions;
  for (const Reader& rule : in.objects("conclusions")) conclusions.push_back(read_ensemble(rule));
  return std::make_shared<Rules>(
      fuzzy::Mixture(read_ensemble(in.object("memberships")), std::move(conclusions)));
}

}  // namespace etalonic::model

namespace etalonic {

Model make_model(fuzzy::Mixture mixture, Output output) {
  require(output.answer == Answer::quantities, "fuzzy rules predict quantities");
  return Model({std::make_shared<model::Rules>(std::move(mixture)), std::move(output)});
}

const fuzzy::Mixture& mixture_of(const Model& model) {
  return model::predictor_of<model::Rules>(model, "this is not a neuro-fuzzy model").mixture;
}

}  // namespace etalonic
