#include "boundary.hpp"
#include "etalonic/version.hpp"

using namespace etalonic;
using namespace etalonic::c_api;

namespace {

const char* text_at(const std::vector<std::string>& texts, std::size_t index) noexcept {
  return index < texts.size() ? texts[index].c_str() : nullptr;
}

const Input* input_at(const etalonic_model* model, std::size_t index) noexcept {
  return index < etalonic_input_count(model) ? &model->model.inputs()[index] : nullptr;
}

iei::TileSettings tile_size(const etalonic_model* model) noexcept {
  const Tiles* tiles = model ? model->model.tiles() : nullptr;
  return tiles ? tiles->encoder.settings() : iei::TileSettings{0, 0, 0};
}

}  // namespace

// The string views below are of literals, and so end in a zero.
const char* etalonic_version() { return version().data(); }

int etalonic_load(const char* path, etalonic_model** model) {
  return create(model, "model", [&] { return Model::load(given(path, "path")); });
}

int etalonic_load_text(const char* text, size_t bytes, etalonic_model** model) {
  return create(model, "model", [&] { return Model::from_json({given(text, "text"), bytes}); });
}

void etalonic_free(etalonic_model* model) { delete model; }

const char* etalonic_kind(const etalonic_model* model) {
  return model ? model->model.kind().data() : nullptr;
}

const char* etalonic_answer(const etalonic_model* model) {
  return model ? answer_names[std::size_t(model->model.output().answer)].data() : nullptr;
}

size_t etalonic_input_count(const etalonic_model* model) {
  return model ? model->model.inputs().size() : 0;
}

const char* etalonic_input_name(const etalonic_model* model, size_t input) {
  const Input* found = input_at(model, input);
  return found ? found->name.c_str() : nullptr;
}

const char* etalonic_category_name(const etalonic_model* model, size_t input, size_t code) {
  const Input* found = input_at(model, input);
  return found ? text_at(found->categories, code) : nullptr;
}

size_t etalonic_output_count(const etalonic_model* model) { return model ? model->outputs : 0; }

const char* etalonic_output_name(const etalonic_model* model, size_t output) {
  return model ? text_at(model->model.output().names, output) : nullptr;
}

const char* etalonic_metadata(const etalonic_model* model, const char* key) {
  if (!model || !key) return nullptr;
  for (const auto& [name, note] : model->model.metadata()) {
    if (name == key) return note.c_str();
  }
  return nullptr;
}

size_t etalonic_tile_height(const etalonic_model* model) { return tile_size(model).height; }
size_t etalonic_tile_width(const etalonic_model* model) { return tile_size(model).width; }
size_t etalonic_tile_channels(const etalonic_model* model) { return tile_size(model).channels; }

int etalonic_input_range(const etalonic_model* model, size_t input, double* low, double* high) {
  return guarded([&] {
    const Input* found = input_at(given(model, "model"), input);
    require(found, "there is no such input");
    *given(low, "low") = found->low;
    *given(high, "high") = found->high;
  });
}
