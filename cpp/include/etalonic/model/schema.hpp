// What a model takes and gives, in the user's terms.
#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "etalonic/matrix.hpp"

namespace etalonic {

/// One column of the rows that a model takes. NaN in a row is a missing reading.
struct Input {
  std::string name{};  ///< Either every input has a name or none has.
  /// For a column of categories. A row then holds the code: the index in this list.
  std::vector<std::string> categories{};
  /// The training range, ends included.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

/// An input for each column, with the range of its readings.
std::vector<Input> inputs_of(MatrixView<const float> rows);
std::vector<Input> inputs_of(MatrixView<const double> rows);

/// Holds `low` and the values below `high`. Either end may be infinite.
struct Range {
  double low;
  double high;
};

/// One number that the predictor sees, made from one input by these steps, in this order.
struct Feature {
  std::size_t input = 0;
  /// Takes the reading from this many rows earlier. Before the first row it is missing.
  std::size_t lag = 0;
  std::optional<std::size_t> category{};  ///< Gives 1 for this code and 0 for any other.
  std::optional<Range> range{};           ///< Gives 1 inside the range and 0 outside.
  std::optional<double> impute{};         ///< The value so far, when the reading is missing.
  double offset = 0;                      ///< The result is (value - offset) / scale.
  double scale = 1;
  std::string name{};
};

/// Writes the features of rows[first_row], rows[first_row + 1], ... until `out` is full.
void make_features(const std::vector<Feature>& features, MatrixView<const float> rows,
                   std::size_t first_row, MatrixView<float> out);
void make_features(const std::vector<Feature>& features, MatrixView<const double> rows,
                   std::size_t first_row, MatrixView<double> out);

/// What the scores of a row mean.
enum class Answer {
  quantities,     ///< A value for each target.
  probabilities,  ///< One class: that with the highest probability, the first on a tie.
  memberships,    ///< One class, likewise. A membership is at most 1, and negative outside.
  labels,         ///< Independent labels: each applies when its probability is above 0.5.
};

inline constexpr std::string_view answer_names[] = {"quantities", "probabilities", "memberships",
                                                    "labels"};

/// The type that class labels had in training, so that Python can hand them back in it.
enum class LabelType { text, integer, real, boolean };

struct Output {
  Answer answer = Answer::quantities;
  /// One for each score: the targets, classes or labels. Left empty, they are "0", "1", ...
  /// Numbers are in decimal, and booleans are "False" and "True".
  std::vector<std::string> names{};
  LabelType label_type = LabelType::text;
  std::string target{};  ///< For one class: the name of the column that held the classes.
  /// For one class: a row whose best score is below this is unknown.
  double unknown_below = -std::numeric_limits<double>::infinity();

  bool one_class() const noexcept {
    return answer == Answer::probabilities || answer == Answer::memberships;
  }
};

/// Notes that travel with a model and do not change its predictions.
using Metadata = std::map<std::string, std::string>;

}  // namespace etalonic
