#include "model/plan.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::model {
namespace {

template <class Names>
void check_distinct(const Names& names, const char* what) {
  std::set<std::string_view> seen;
  for (const auto& name : names) {
    if (seen.insert(name).second) continue;
    throw InputError(std::string(what) + " '" + std::string(name) + "' appears twice");
  }
}

void check_count(std::size_t found, std::size_t wanted, const char* what) {
  if (found == wanted) return;
  throw InputError("the predictor has " + std::to_string(wanted) + " " + what +
                   ", but the model describes " + std::to_string(found));
}

void check_inputs(const std::vector<Input>& inputs) {
  std::vector<std::string_view> names;
  for (std::size_t column = 0; column < inputs.size(); ++column) {
    const Input& input = inputs[column];
    require(input.low <= input.high, "the training range is empty", {.column = column});
    check_distinct(input.categories, "the category");
    names.push_back(input.name);
  }
  if (!std::ranges::all_of(names, &std::string_view::empty)) check_distinct(names, "the input");
}

bool is_label(const std::string& name, LabelType type) {
  if (type == LabelType::text) return true;
  if (type == LabelType::boolean) return name == "False" || name == "True";
  const auto reads_as = [&](auto number) {
    const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    return stop == name.data() + name.size() && error == std::errc{} && std::isfinite(number);
  };
  return type == LabelType::integer ? reads_as(std::int64_t{}) : reads_as(double{});
}

void check_output(const Output& output, std::size_t scores) {
  check_count(output.names.size(), scores, "outputs");
  check_distinct(output.names, "the output");
  require(!std::isnan(output.unknown_below), "unknown_below must not be NaN");
  for (const std::string& name : output.names) {
    if (is_label(name, output.label_type)) continue;
    throw InputError("the label '" + name + "' is not of the labels' type");
  }
}

void check_tiles(const Tiles& tiles, const Parts& parts) {
  const std::size_t inputs = parts.inputs.size(), classes = tiles.radii.size();
  require(tiles.encoder.features() == inputs, "the model's inputs are not the encoder's features");
  require(std::ranges::none_of(parts.features, &Feature::lag), "tiles cannot be lagged");
  if (classes == 0) return;
  const auto fits = [&](const Matrix<double>& table, double least) {
    const auto valid = [&](double number) { return std::isfinite(number) && number > least; };
    return table.rows() == classes && table.columns() == inputs &&
           std::ranges::all_of(table.values(), valid);
  };
  require(parts.output.one_class() && classes == parts.output.names.size() &&
              fits(tiles.centres, -HUGE_VAL) && fits(tiles.scales, 0) &&
              std::ranges::all_of(tiles.radii, [](double radius) { return radius >= 0; }),
          "each class of tiles needs finite centres, positive scales and a radius");
}

template <class T>
Bounds<T> bounds_of(const std::vector<Input>& inputs) {
  constexpr double largest = std::numeric_limits<T>::max();
  Bounds<T> bounds;
  for (const Input& input : inputs) {
    bounds.low.push_back(T(std::clamp(input.low, -largest, largest)));
    bounds.high.push_back(T(std::clamp(input.high, -largest, largest)));
  }
  return bounds;
}

}  // namespace

Plan::Plan(Parts unchecked) : parts(std::move(unchecked)), traits(parts.predictor->traits()) {
  std::vector<Input>& inputs = parts.inputs;
  std::vector<std::string>& names = parts.output.names;
  const std::vector<Feature>& features = parts.features;
  require(traits.features > 0 && traits.scores > 0, "a model needs an input and an output");
  if (inputs.empty() && features.empty()) inputs.resize(traits.features);
  if (names.empty()) {
    for (std::size_t i = 0; i < traits.scores; ++i) names.push_back(std::to_string(i));
  }
  width = inputs.size();
  check_count(features.empty() ? width : features.size(), traits.features, "features");
  check_inputs(inputs);
  check_features(features, width);
  check_output(parts.output, traits.scores);
  if (parts.tiles) check_tiles(*parts.tiles, parts);

  bounds = {bounds_of<float>(inputs), bounds_of<double>(inputs)};
  for (const Feature& feature : features) longest_lag = std::max(longest_lag, feature.lag);
  bounds_suffice = longest_lag == 0 &&
                   std::ranges::all_of(inputs, [](auto& in) { return in.categories.empty(); });
  direct_width = bounds_suffice && features.empty() && !parts.tiles ? width : 0;
  const auto imputes = [](const Feature& feature) { return feature.impute.has_value(); };
  takes_missing =
      traits.takes_missing || (!features.empty() && std::ranges::all_of(features, imputes));

  row_nanoseconds = std::max(1.0, traits.row_nanoseconds + double(features.size()));
  constexpr std::size_t block_values = 1 << 18;
  const std::size_t rows_that_fit = block_values / (features.size() + traits.scores);
  block_rows = std::min(traits.block_rows, round_up(rows_that_fit + 1, 16));
  const auto block_bytes = [&](std::size_t columns) {
    return round_up(block_rows * columns * sizeof(double), max_vector_bytes);
  };
  const std::size_t tile_scratch = parts.tiles ? parts.tiles->encoder.scratch_bytes() : 0;
  features_offset = round_up(std::max(traits.scratch_bytes, tile_scratch), max_vector_bytes);
  scores_offset = features_offset + block_bytes(features.size());
  tiles_offset = scores_offset + block_bytes(traits.scores);
  workspace_bytes = tiles_offset + block_bytes(parts.tiles ? width : 0);
}

}  // namespace etalonic::model
