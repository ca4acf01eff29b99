#include "etalonic/model/mixture.hpp"

#include <utility>

#include "model/predictor.hpp"
#include "model/predictors/networks.hpp"

namespace etalonic::model {
namespace {

class Rules final : public Adapter<fuzzy::Mixture> {
 public:
  using Adapter::Adapter;

  Traits traits() const override {
    double nanoseconds = weights_in(engine.memberships()) / 20;
    for (const nn::Ensemble& rule : engine.conclusions()) nanoseconds += 3 + weights_in(rule) / 20;
    return {.kind = "mixture",
            .features = engine.inputs(),
            .scores = engine.outputs(),
            .block_rows = fuzzy::Mixture::block_rows,
            .scratch_bytes = engine.scratch_bytes(),
            .row_nanoseconds = nanoseconds};
  }

  void write(Writer& out) const override {
    Writer memberships;
    write_ensemble(engine.memberships(), memberships);
    std::vector<Writer> conclusions;
    for (const nn::Ensemble& rule : engine.conclusions()) {
      write_ensemble(rule, conclusions.emplace_back());
    }
    out.object("memberships", std::move(memberships))
        .objects("conclusions", std::move(conclusions));
  }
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
  return model::engine_of<model::Rules>(model, "this is not a neuro-fuzzy model");
}

}  // namespace etalonic
