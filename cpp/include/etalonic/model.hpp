// A fitted model of any kind: loading, saving and predicting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/matrix.hpp"
#include "etalonic/model/schema.hpp"
#include "etalonic/model/tiles.hpp"

namespace etalonic {

namespace model {
struct Parts;
struct Plan;
}  // namespace model

/// How far a row's prediction can be trusted. A row gets the last of these that applies.
enum class Status : std::uint8_t {
  ok,
  outside,   ///< A reading is outside the training range, or is a category never seen.
  imputed,   ///< A reading was missing, and the model made do without it.
  unusable,  ///< A reading is infinite, or missing and needed. Scores are NaN, the class unknown.
};

inline constexpr std::int32_t unknown_class = -1;

/// Where predictions go, with an entry for each row. Leave empty what you do not need.
template <class T>
struct Results {
  MatrixView<T> scores{};             ///< A column for each of Output::names.
  std::span<std::int32_t> classes{};  ///< Indices into Output::names, or unknown_class.
  std::span<Status> status{};         ///< Without it, an unusable row throws InputError.
};

/// A table that is stored column by column: where each column's adjacent values start.
template <class T>
struct Columns {
  std::span<const T* const> starts;
  std::size_t rows;
};

class Model;

/// Scratch memory for one thread. It grows to fit any model, and then allocates no more.
class Workspace {
 public:
  Workspace() = default;
  explicit Workspace(const Model& model);

  /// At least this many bytes, aligned to a cache line.
  std::byte* reserve(std::size_t bytes) {
    if (lines_.size() * sizeof(Line) < bytes) grow(bytes);
    return reinterpret_cast<std::byte*>(lines_.data());
  }

 private:
  void grow(std::size_t bytes);

  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> lines_;
};

/// Immutable: copies are cheap, and any number of threads may use one at once.
class Model {
 public:
  /// A damaged, foreign or newer file throws InputError; an unreadable one, filesystem_error.
  /// These four take seconds for a large forest, and use `execution` only to be cancelled.
  static Model load(const std::filesystem::path& path, const Execution& execution = {});
  static Model from_json(std::string_view text, const Execution& execution = {});
  /// Replaces the file whole or not at all.
  void save(const std::filesystem::path& path, const Execution& execution = {}) const;
  std::string to_json(const Execution& execution = {}) const;

  /// "containers", "trees", "networks" or "mixture".
  std::string_view kind() const noexcept;
  const std::vector<Input>& inputs() const noexcept;
  /// Empty when the predictor sees the inputs as they are.
  const std::vector<Feature>& features() const noexcept;
  /// Null for a model that takes rows.
  const Tiles* tiles() const noexcept;
  const Output& output() const noexcept;
  const Metadata& metadata() const noexcept;

  /// The same predictor behind other inputs and features.
  Model with_inputs(std::vector<Input> inputs, std::vector<Feature> features = {}) const;
  /// The same model, with its inputs made from pixels.
  Model with_tiles(Tiles tiles) const;
  Model with_output(Output output) const;
  Model with_metadata(Metadata metadata) const;

  /// One row.
  Status predict(std::span<const float> row, std::span<float> scores, Workspace&) const;
  Status predict(std::span<const double> row, std::span<double> scores, Workspace&) const;
  /// Many rows, on the calling thread.
  void predict(MatrixView<const float> rows, const Results<float>&, Workspace&) const;
  void predict(MatrixView<const double> rows, const Results<double>&, Workspace&) const;
  /// Many rows, on as many threads as pay. It allocates their workspaces.
  void predict(MatrixView<const float> rows, const Results<float>&, const Execution&) const;
  void predict(MatrixView<const double> rows, const Results<double>&, const Execution&) const;
  void predict(const Columns<float>& columns, const Results<float>&, const Execution&) const;
  void predict(const Columns<double>& columns, const Results<double>&, const Execution&) const;

  /// Each whole tile of an image, left to right and then downward. A stack is one tile wide.
  void predict(const ImageView& image, const Results<double>&, Workspace&) const;
  void predict(const ImageView& image, const Results<double>&, const Execution&) const;
  /// How many results that gives. It refuses an image that the model cannot take.
  std::size_t tile_count(const ImageView& image) const;

  /// The class that these scores stand for, or unknown_class.
  std::int32_t choose(std::span<const float> scores) const;
  std::int32_t choose(std::span<const double> scores) const;

  /// A rough time for one row.
  double row_nanoseconds() const noexcept;

  /// For the library's own make_model functions. The parts must fit each other.
  explicit Model(model::Parts parts);
  const model::Parts& parts() const noexcept;

 private:
  friend Workspace;
  std::shared_ptr<const model::Plan> plan_;
};

}  // namespace etalonic
