#include "model/plan.hpp"

namespace etalonic {

Workspace::Workspace(const Model& model) { reserve(model.plan_->workspace_bytes); }

void Workspace::grow(std::size_t bytes) { lines_.resize(bytes / sizeof(Line) + 1); }

Model::Model(model::Parts parts) : plan_(std::make_shared<model::Plan>(std::move(parts))) {}

const model::Parts& Model::parts() const noexcept { return plan_->parts; }
std::string_view Model::kind() const noexcept { return plan_->traits.kind; }
const std::vector<Input>& Model::inputs() const noexcept { return parts().inputs; }
const std::vector<Feature>& Model::features() const noexcept { return parts().features; }
const Tiles* Model::tiles() const noexcept { return parts().tiles ? &*parts().tiles : nullptr; }
const Output& Model::output() const noexcept { return parts().output; }
const Metadata& Model::metadata() const noexcept { return parts().metadata; }

double Model::row_nanoseconds() const noexcept { return plan_->row_nanoseconds; }

Model Model::with_inputs(std::vector<Input> inputs, std::vector<Feature> features) const {
  model::Parts changed = parts();
  changed.inputs = std::move(inputs);
  changed.features = std::move(features);
  return Model(std::move(changed));
}

Model Model::with_tiles(Tiles tiles) const {
  model::Parts changed = parts();
  changed.tiles = std::move(tiles);
  return Model(std::move(changed));
}

Model Model::with_output(Output output) const {
  model::Parts changed = parts();
  changed.output = std::move(output);
  return Model(std::move(changed));
}

Model Model::with_metadata(Metadata metadata) const {
  model::Parts changed = parts();
  changed.metadata = std::move(metadata);
  return Model(std::move(changed));
}

}  // namespace etalonic
