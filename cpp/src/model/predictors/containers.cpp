#include "etalonic/iei/containers.hpp"

#include <utility>

#include "model/predictor.hpp"

namespace etalonic::model {
namespace {

class Exam final : public Adapter<iei::Containers> {
 public:
  using Adapter::Adapter;

  Traits traits() const override {
    return {.kind = "containers",
            .features = engine.features(),
            .scores = engine.classes(),
            .scratch_bytes = engine.scratch_bytes(),
            .row_nanoseconds = 5 + double(engine.features()) / 4 + 2 * double(engine.classes())};
  }

  void write(Writer& out) const override {
    out.numbers("centre", engine.centre()).numbers("tolerances", engine.tolerances());
    out.numbers("radii", engine.radii()).matrix("references", engine.references());
  }
};

}  // namespace

std::shared_ptr<const Predictor> read_containers(const Reader& in) {
  const auto centre = in.numbers("centre");
  const auto radii = in.numbers<std::uint32_t>("radii");
  return std::make_shared<Exam>(
      iei::Containers(centre, in.numbers("tolerances", centre.size(), Allow::infinite),
                      in.matrix<std::uint8_t>("references", radii.size(), centre.size()), radii));
}

}  // namespace etalonic::model

namespace etalonic::iei {

Model make_model(Containers containers, Output output) {
  return Model({std::make_shared<model::Exam>(std::move(containers)), std::move(output)});
}

const Containers& containers_of(const Model& fitted) {
  return model::engine_of<model::Exam>(fitted,
                                       "this model does not have a container for each class");
}

}  // namespace etalonic::iei
