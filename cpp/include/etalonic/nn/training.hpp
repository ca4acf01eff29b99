#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "etalonic/execution.hpp"
#include "etalonic/nn/dataset.hpp"
#include "etalonic/nn/ensemble.hpp"

namespace etalonic::nn {

enum class Solver { lm, lbfgs, adam, sgd };

/// How the learning rate of Adam and SGD moves from epoch to epoch.
enum class Schedule {
  constant,
  invscaling,  ///< Divided by (rows seen + 1) ^ power_t. Adam ignores it.
  adaptive,    ///< Divided by 5 whenever progress stalls.
  cosine,      ///< A short rise, then a fall to zero at max_iter.
};

enum class Stop { converged, max_iter, validation };

std::string_view name(Solver solver) noexcept;
std::string_view name(Stop stop) noexcept;
Solver solver_named(std::string_view name);
Schedule schedule_named(std::string_view name);

/// The names are scikit-learn's. Whatever is left empty is chosen from the data: without a solver
/// and alpha, by trials on held-out rows, which blend several kinds of network unless one is given.
struct Options {
  std::optional<std::vector<std::size_t>> hidden_layer_sizes{};
  std::optional<Activation> activation{};
  std::optional<Solver> solver{};
  /// The penalty on squared weights. Left empty, Levenberg-Marquardt infers it from the evidence.
  std::optional<double> alpha{};
  std::optional<std::size_t> n_networks{};
  /// Steps of Levenberg-Marquardt and L-BFGS; epochs of Adam and SGD.
  std::optional<std::size_t> max_iter{};
  /// For the first layers, a row per input and a column per unit: 0 holds that weight at zero.
  std::vector<Matrix<std::uint8_t>> connections{};
  std::uint64_t seed = 0;
  /// Whether trials on held-out rows may choose among trainings. Turn it off to judge them
  /// yourself.
  bool trials = true;

  double tol = 1e-4;
  std::size_t n_iter_no_change = 10;
  bool early_stopping = false;
  double validation_fraction = 0.1;
  std::size_t max_fun = 15000;  ///< The most evaluations of the loss that L-BFGS makes.

  // Adam and SGD.
  std::optional<std::size_t> batch_size{};
  std::optional<Schedule> learning_rate{};
  std::optional<double> learning_rate_init{};
  bool shuffle = true;
  double power_t = 0.5;
  double momentum = 0.9;
  bool nesterovs_momentum = true;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-8;
};

/// How one network's training went, and what Adam or SGD needs to go on with it.
struct History {
  /// The mean loss after each iteration, on scaled targets and without the penalty.
  std::vector<double> losses{};
  /// With early stopping: the share of a constant prediction's loss that is explained.
  std::vector<double> validation_scores{};
  Solver solver = Solver::adam;
  Stop stop = Stop::max_iter;

  bool precise = false;  ///< Whether Levenberg-Marquardt or L-BFGS has trained it.
  std::vector<double> velocities{};
  std::vector<double> squares{};
  std::uint64_t steps = 0;
  std::uint64_t rows_seen = 0;
};

/// The weighted mean and variance of each input column and then of each target column.
struct Moments {
  double rows = 0;
  std::vector<double> means{};
  std::vector<double> variances{};
};

struct Fit {
  Ensemble ensemble;
  std::vector<History> histories;  ///< One for each network.
  /// A fit begun by train_epoch() refines its scaling over the first thousand rows. Then it is
  /// empty.
  Moments provisional{};
};

/// Scales the data and trains the networks, in parallel. Float inputs give a float32 ensemble.
Fit train(const Dataset& data, const Options& options = {}, const Execution& execution = {});

/// Trains on from an earlier fit, keeping its architecture and scaling.
Fit train(const Fit& start, const Dataset& data, const Options& options = {},
          const Execution& execution = {});

/// One pass of Adam, or of SGD if that is the solver, from any earlier fit or from nothing.
Fit train_epoch(const Fit* start, const Dataset& data, const Options& options = {},
                const Execution& execution = {});

/// The loss summed over the rows, with the data and row weights taken as they are. Writes its
/// derivative by each weight. Float inputs are computed in float32.
double loss_gradient(const Architecture& architecture, std::span<const double> weights,
                     const Dataset& data, std::span<double> gradient);

}  // namespace etalonic::nn
