// A soft sensor: it estimates a quantity from raw samples, and learns whenever a result comes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "etalonic/model.hpp"
#include "etalonic/nn/online.hpp"

namespace etalonic {

/// How much of the past a new learner sees beside the current sample.
struct Lags {
  std::size_t inputs = 1;   ///< Earlier samples of every input.
  std::size_t results = 1;  ///< The latest known result as it stood at this many samples.
};

struct LearnerOptions {
  /// A result comes this many samples after the one that it describes.
  std::size_t delay = 0;
  /// A result equal to the last one is a repeat, and teaches nothing.
  bool held = false;
  /// The prediction until a new learner has learned from a result.
  double first_guess = std::numeric_limits<double>::quiet_NaN();
  nn::OnlineOptions online{};
};

/// What became of one sample.
struct Estimate {
  double prediction;  ///< For this sample, made without its own result. NaN if unusable.
  double baseline;    ///< The latest result known when the prediction was made, or NaN.
  Status status;      ///< Of the readings behind the prediction.
  bool new_result;    ///< Whether a result came that is not a repeat.
  bool learned;       ///< Whether it was learned from, which takes all of its sample's readings.
};

/// Mutable, for one thread at a time. A copy goes on independently.
class Learner {
 public:
  /// Starts from nothing. Names may be empty; training ranges are found from the stream.
  Learner(std::vector<Input> inputs, std::string target, Lags lags = {},
          const LearnerOptions& options = {});
  /// Starts from perceptrons trained for one quantity, with their inputs and features.
  explicit Learner(const Model& trained, const LearnerOptions& options = {});
  /// Goes on exactly where the learner that made this model stopped.
  static Learner resume(const Model& saved);
  static bool can_resume(const Model& model) noexcept;

  Learner(const Learner&);
  Learner(Learner&&) noexcept;
  Learner& operator=(Learner) noexcept;
  ~Learner();

  /// Takes the next sample: a reading for each of inputs(), and the result that came with it, or
  /// NaN. It allocates nothing, and throws only for the wrong number of readings.
  Estimate update(std::span<const double> readings, double result);

  /// The networks as they are now. If the learner sees past results, the model takes them as one
  /// more input, after the others.
  Model networks() const;
  /// The same, with all that resume() needs.
  Model model() const;
  void save(const std::filesystem::path& path) const { model().save(path); }

  std::span<const Input> inputs() const noexcept;
  const std::string& target() const noexcept;
  const LearnerOptions& options() const noexcept;

 private:
  struct State;
  explicit Learner(std::unique_ptr<State> state) noexcept;
  std::unique_ptr<State> state_;
};

}  // namespace etalonic
