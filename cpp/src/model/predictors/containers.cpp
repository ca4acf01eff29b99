#include "etalonic/iei/containers.hpp"

#include <utility>

#include "model/predictor.hpp"

namespace etalonic::model {
namespace {

class Exam final : public Predictor {
 public:
  explicit Exam(iei::Containers trained) : containers(std::move(trained)) {}

  Traits traits() const override {
    return {.kind = "containers",
            .features = containers.features(),
            .scores = containers.classes(),
            .scratch_bytes = containers.scratch_bytes(),
            .row_nanoseconds =
                5 + double(containers.features()) / 4 + 2 * double(containers.classes())};
  }

  void predict(MatrixView<const float> rows, MatrixView<float> scores,
               std::byte* scratch) const noexcept override {
    containers.predict(rows, scores, scratch);
  }
  void predict(MatrixView<const double> rows, MatrixView<double> scores,
               std::byte* scratch) const noexcept override {
    containers.predict(rows, scores, scratch);
  }

  void write(Writer& out) const override {
    out.numbers("centre", containers.centre()).numbers("tolerances", containers.tolerances());
    out.numbers("radii", containers.radii()).matrix("references", containers.references());
  }

  const iei::Containers containers;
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
  return model::predictor_of<model::Exam>(fitted,
                                          "this model does not have a container for each class")
      .containers;
}

}  // namespace etalonic::iei
