// The interface between Model and the engines. Each kind has an adapter in predictors/.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "etalonic/error.hpp"
#include "etalonic/model.hpp"
#include "model/reader.hpp"
#include "model/writer.hpp"

namespace etalonic::model {

/// Turns rows of features into rows of scores. It never changes once made.
class Predictor {
 public:
  struct Traits {
    std::string_view kind;
    std::size_t features;
    std::size_t scores;             ///< One for each target, class or label.
    bool takes_missing = false;     ///< Whether NaN in a row still gives a sound answer.
    std::size_t block_rows = 256;   ///< The most rows in one call to predict().
    std::size_t scratch_bytes = 0;  ///< What such a call needs, in either precision.
    double row_nanoseconds = 100;   ///< A rough cost, to decide on threads.
  };

  virtual ~Predictor() = default;

  virtual Traits traits() const = 0;

  /// Both views may have any stride. `scratch` is aligned to 64 bytes and holds rubbish.
  /// Rows are screened afterwards, so NaN and infinity may give any scores but must do no harm.
  virtual void predict(MatrixView<const float> rows, MatrixView<float> scores,
                       std::byte* scratch) const noexcept = 0;
  virtual void predict(MatrixView<const double> rows, MatrixView<double> scores,
                       std::byte* scratch) const noexcept = 0;

  /// One row. Override it where 20 ns matter: views pass through memory, and stall as they do.
  virtual void predict_row(std::span<const float> row, std::span<float> scores,
                           std::byte* scratch) const noexcept;
  virtual void predict_row(std::span<const double> row, std::span<double> scores,
                           std::byte* scratch) const noexcept;

  /// Adds all that the kind's read function needs. The key "kind" is taken.
  virtual void write(Writer& out) const = 0;
};

/// A predictor that leaves the work to an engine's own predict().
template <class Engine>
class Adapter : public Predictor {
 public:
  explicit Adapter(Engine trained) : engine(std::move(trained)) {}

  void predict(MatrixView<const float> rows, MatrixView<float> scores,
               std::byte* scratch) const noexcept final {
    engine.predict(rows, scores, scratch);
  }
  void predict(MatrixView<const double> rows, MatrixView<double> scores,
               std::byte* scratch) const noexcept final {
    engine.predict(rows, scores, scratch);
  }

  const Engine engine;
};

std::shared_ptr<const Predictor> read_containers(const Reader& in);
std::shared_ptr<const Predictor> read_trees(const Reader& in);
std::shared_ptr<const Predictor> read_networks(const Reader& in);
std::shared_ptr<const Predictor> read_mixture(const Reader& in);

/// All that a model file holds.
struct Parts {
  std::shared_ptr<const Predictor> predictor;
  Output output{};
  std::vector<Input> inputs{};  ///< Left empty, they are unnamed and have no training range.
  std::vector<Feature> features{};
  std::optional<Tiles> tiles{};
  Metadata metadata{};
  /// What learning needs to resume. It is checked by whoever resumes, starting with its "kind".
  std::shared_ptr<const Value> learner{};
};

/// The model's engine, if it is of this kind. Otherwise throws InputError with `reason`.
template <class Kind>
const auto& engine_of(const Model& model, const char* reason) {
  const auto* predictor = dynamic_cast<const Kind*>(model.parts().predictor.get());
  require(predictor, reason);
  return predictor->engine;
}

}  // namespace etalonic::model
