// The sections of a model file. docs/model-file.md describes them.
#include "model/format.hpp"

#include <algorithm>
#include <array>

#include "etalonic/version.hpp"
#include "model/predictor.hpp"

namespace etalonic {
namespace model {
namespace {

constexpr std::string_view format_name = "etalonic-model";
constexpr std::size_t format_version = 1;
constexpr const char* foreign = "this is not an etalonic model";

constexpr std::string_view sections[] = {"format", "version",  "tiles",     "inputs", "features",
                                         "output", "metadata", "predictor", "learner"};
constexpr std::string_view label_types[] = {"text", "integer", "real", "boolean"};
constexpr std::string_view depths[] = {"uint8", "uint16", "floating"};
constexpr std::string_view kinds[] = {"containers", "trees", "networks", "mixture"};
constexpr std::array kind_readers{read_containers, read_trees, read_networks, read_mixture};

Writer write_input(const Input& input) {
  Writer out;
  if (!input.name.empty()) out.text("name", input.name);
  if (!input.categories.empty()) out.texts("categories", input.categories);
  out.number("low", input.low).number("high", input.high);
  return out;
}

Input read_input(const Reader& in) {
  Input input{.low = in.number("low", Allow::infinite), .high = in.number("high", Allow::infinite)};
  if (in.has("name")) input.name = in.text("name");
  if (in.has("categories")) input.categories = in.texts("categories");
  return input;
}

Writer write_feature(const Feature& feature) {
  Writer out;
  if (!feature.name.empty()) out.text("name", feature.name);
  out.number("input", feature.input);
  if (feature.lag > 0) out.number("lag", feature.lag);
  if (feature.category) out.number("category", *feature.category);
  if (feature.range) out.numbers("range", std::array{feature.range->low, feature.range->high});
  if (feature.impute) out.number("impute", *feature.impute);
  if (feature.offset != 0) out.number("offset", feature.offset);
  if (feature.scale != 1) out.number("scale", feature.scale);
  return out;
}

Feature read_feature(const Reader& in) {
  Feature feature{.input = in.size("input", 0)};
  if (in.has("name")) feature.name = in.text("name");
  if (in.has("lag")) feature.lag = in.size("lag", 0);
  if (in.has("category")) feature.category = in.size("category", 0);
  if (in.has("range")) {
    const std::vector<double> ends = in.numbers("range", 2, Allow::infinite);
    feature.range = {ends[0], ends[1]};
  }
  if (in.has("impute")) feature.impute = in.number("impute");
  if (in.has("offset")) feature.offset = in.number("offset");
  if (in.has("scale")) feature.scale = in.number("scale");
  return feature;
}

Writer write_tiles(const Tiles& tiles) {
  const iei::TileSettings& settings = tiles.encoder.settings();
  Writer out;
  out.number("height", settings.height).number("width", settings.width);
  out.number("channels", settings.channels).choice("depth", settings.depth, depths);
  out.flag("ignore_rotation", settings.ignore_rotation);
  if (tiles.radii.empty()) return out;
  out.matrix("centres", tiles.centres).matrix("scales", tiles.scales).numbers("radii", tiles.radii);
  return out;
}

Tiles read_tiles(const Reader& in) {
  Tiles tiles{
      iei::TileEncoder({in.size("height"), in.size("width"), in.size("channels"),
                        in.choice<iei::PixelDepth>("depth", depths), in.flag("ignore_rotation")})};
  if (!in.has("radii")) return tiles;
  tiles.radii = in.numbers("radii", Reader::any_count, Allow::infinite);
  tiles.centres = in.matrix("centres", tiles.radii.size(), tiles.encoder.features());
  tiles.scales = in.matrix("scales", tiles.radii.size(), tiles.encoder.features());
  return tiles;
}

Writer write_output(const Output& output) {
  Writer out;
  out.choice("answer", output.answer, answer_names).texts("names", output.names);
  out.choice("label_type", output.label_type, label_types);
  if (!output.target.empty()) out.text("target", output.target);
  if (output.unknown_below != Output{}.unknown_below) {
    out.number("unknown_below", output.unknown_below);
  }
  return out;
}

Output read_output(const Reader& in) {
  Output output{in.choice<Answer>("answer", answer_names), in.texts("names"),
                in.choice<LabelType>("label_type", label_types)};
  in.check(!output.names.empty(), "names", "is empty");
  if (in.has("target")) output.target = in.text("target");
  if (in.has("unknown_below")) output.unknown_below = in.number("unknown_below", Allow::infinite);
  return output;
}

template <class Item, class Convert>
auto each(const std::vector<Item>& items, Convert convert) {
  std::vector<decltype(convert(items[0]))> converted;
  converted.reserve(items.size());
  for (const Item& item : items) converted.push_back(convert(item));
  return converted;
}

Writer write_parts(const Parts& parts) {
  Writer out, metadata, predictor;
  out.text("format", format_name).number("version", format_version);
  if (parts.tiles) out.object("tiles", write_tiles(*parts.tiles));
  out.objects("inputs", each(parts.inputs, write_input));
  if (!parts.features.empty()) out.objects("features", each(parts.features, write_feature));
  out.object("output", write_output(parts.output));
  for (const auto& [key, note] : parts.metadata) metadata.text(key, note);
  if (!parts.metadata.empty()) out.object("metadata", std::move(metadata));
  parts.predictor->write(predictor.text("kind", parts.predictor->traits().kind));
  out.object("predictor", std::move(predictor));
  if (parts.learner) out.add("learner", *parts.learner);
  return out;
}

Parts read_parts(const Reader& in) {
  for (const Member& member : in.members()) {
    in.check(std::ranges::count(sections, member.key) > 0, member.key.substr(0, 40),
             "is not a known section");
  }
  Parts parts{nullptr, read_output(in.object("output")), each(in.objects("inputs"), read_input)};
  in.check(!parts.inputs.empty(), "inputs", "is empty");
  if (in.has("tiles")) parts.tiles = read_tiles(in.object("tiles"));
  if (in.has("features")) parts.features = each(in.objects("features"), read_feature);
  if (in.has("metadata")) {
    const Reader metadata = in.object("metadata");
    for (const auto& [key, note] : metadata.members()) {
      metadata.check(note.as<std::string>(), key, "must be text");
      parts.metadata[key] = *note.as<std::string>();
    }
  }
  const Reader predictor = in.object("predictor");
  parts.predictor = kind_readers[predictor.choice<std::size_t>("kind", kinds)](predictor);
  if (in.has("learner")) {
    in.object("learner").text("kind");
    parts.learner = std::make_shared<Value>(in.at("learner"));
  }
  return parts;
}

/// Takes the checksum out of the document. A file that was edited on purpose may have none.
void verify(Value& document) {
  const Reader in(document, "");
  if (!in.has("checksum")) return;
  const std::string stated = in.text("checksum");
  auto& members = std::get<Value::Object>(document.content);
  members.erase(std::ranges::find(members, "checksum", &Member::key));
  require(stated == checksum(members), "its content does not match its checksum");
}

}  // namespace

void check_file_size(std::uintmax_t bytes) {
  require(bytes <= max_file_bytes, "a model file may not be larger than 2 GiB");
}

void check_file_start(std::string_view start) {
  require(!start.empty(), "the file is empty");
  const std::size_t first =
      start.find_first_not_of("\xEF\xBB\xBF \t\r\n");  // a byte order mark too
  require(first == start.npos || start[first] == '{', foreign);
}

}  // namespace model

std::string Model::to_json(const Execution& execution) const {
  model::Writer out = model::write_parts(parts());
  out.text("checksum", model::checksum(out.members()));
  std::string text = model::print_json(out.members(), execution);
  model::check_file_size(text.size());
  return text;
}

Model Model::from_json(std::string_view text, const Execution& execution) {
  model::check_file_size(text.size());
  model::check_file_start(text);
  require(text.find(model::format_name) != text.npos, model::foreign);
  std::size_t found_version = 0;
  try {
    model::Value document = model::parse_json(text, execution);
    const model::Reader in(document, "");
    in.check(in.text("format") == model::format_name, "format", "is not etalonic's");
    found_version = in.size("version");
    if (found_version <= model::format_version) {
      model::verify(document);
      return Model(model::read_parts(in));
    }
  } catch (const InputError& error) {
    throw InputError(std::string("the model is damaged: ") + error.what());
  }
  throw InputError("the model is in format " + std::to_string(found_version) + ", which is newer " +
                   "than etalonic " + std::string(version()) + " can read: upgrade etalonic");
}

}  // namespace etalonic
