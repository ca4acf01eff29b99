// Runs a model of any kind on made-up input. The fuzzer shares it with the tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>
#include <utility>

#include "etalonic/error.hpp"
#include "etalonic/learner.hpp"
#include "etalonic/model.hpp"

namespace trial {

using namespace etalonic;

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// Rows or tiles for a model, some of them out of range or missing, and room for the results.
template <class T>
struct Trial {
  explicit Trial(const Model& tried, std::size_t count)
      : model(tried), scores(count, model.output().names.size()), status(count) {
    const auto* tile = model.tiles() ? &model.tiles()->encoder.settings() : nullptr;
    samples = tile ? Matrix<T>(count * tile->height, tile->width * tile->channels)
                   : Matrix<T>(count, model.inputs().size());
    for (std::size_t i = 0; T& value : samples.values()) {
      value = ++i % 101 == 0 ? T(missing) : T(4 * std::sin(double(i)));
    }
    if (model.output().one_class()) classes.resize(count);
  }

  void run(auto&& means) {
    const Results<T> results{scores, classes, status};
    if (!model.tiles()) return model.predict(std::as_const(samples).view(), results, means);
    if constexpr (std::is_same_v<T, double>) {
      model.predict(ImageView(samples.view(), model.tiles()->encoder.settings().channels), results,
                    means);
    }
  }

  bool agrees_with(const Trial& other) const {
    const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return std::ranges::equal(scores.values(), other.scores.values(), same) &&
           classes == other.classes && status == other.status;
  }

  Model model;
  Matrix<T> samples, scores;
  std::vector<std::int32_t> classes;
  std::vector<Status> status;
};

/// With its checksum, a changed file would be refused before its sections were read.
inline std::string without_checksum(std::string text) {
  const std::size_t at = text.rfind(",\n\"checksum\"");
  return at == std::string::npos ? text : text.replace(at, std::string::npos, "}");
}

inline void keep_learning(const Model& model) {
  std::optional<Learner> learner;
  try {
    learner.emplace(Learner::resume(model));
  } catch (const InputError&) {
    return;
  }
  for (int step = 0; step < 8; ++step) {
    learner->update(std::vector(learner->inputs().size(), std::sin(step)), std::cos(step));
  }
}

/// Whether the text is a model. If it is, it must predict, and save as a model again.
inline bool exercise(std::string_view text) {
  std::optional<Model> model;
  try {
    model = Model::from_json(text);
  } catch (const InputError&) {
    return false;
  }
  const auto* tile = model->tiles() ? &model->tiles()->encoder.settings() : nullptr;
  if (!tile || tile->height * tile->width < 4096) {
    for (const std::size_t count : {1, 37}) {
      Trial<float>(*model, count).run(Workspace());
      Trial<double>(*model, count).run(Workspace());
    }
  }
  if (Learner::can_resume(*model)) keep_learning(*model);
  const std::string saved = model->to_json();
  if (Model::from_json(saved).to_json() != saved) throw std::logic_error("saving changed a model");
  return true;
}

}  // namespace trial
