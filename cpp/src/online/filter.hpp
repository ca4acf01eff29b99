#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "etalonic/nn/ensemble.hpp"
#include "etalonic/nn/online.hpp"
#include "etalonic/nn/row_pass.hpp"
#include "runtime/aligned.hpp"
#include "simd/filter.hpp"

namespace etalonic::online {

inline bool has_covariance(nn::Law law) noexcept {
  return law == nn::Law::kalman || law == nn::Law::pid;
}

/// Small random weights; zeros in a linear model.
void draw_weights(const nn::Architecture& architecture, std::uint64_t seed,
                  std::span<double> weights) noexcept;

/// A rate or a gain, with the mean square of the evidence that tunes it.
struct Gain {
  double value = 0;
  double power = 0;
};

/// One network under one training law, on scaled samples.
class Filter {
 public:
  /// The covariance of this many weights takes 17 MB.
  static constexpr std::size_t max_moving = 2048;

  /// All that it has learned besides the weights.
  struct Memory {
    double count = 0;  ///< Of results.
    double noise = 0;  ///< The mean square of recent errors, each over its expected variance.
    Gain rate{};       ///< The drift, or the learning rate.
    Gain integral_gain{}, derivative_gain{};
  };
  struct Saved {
    Memory memory;
    std::vector<double> step, change, integral, trace;
    std::vector<double> covariance;  ///< The lower triangle, by rows; empty if the law has none.
  };

  /// Moves the last `moving` weights. `prior` is their variance, and `drift` where it starts.
  Filter(const nn::Network& network, std::size_t moving, double prior, double drift,
         const nn::OnlineOptions& options);
  Filter(const nn::Network& network, const Saved& saved, const nn::OnlineOptions& options);

  double predict(std::span<const double> inputs) noexcept {
    return pass_.forward(weights_, inputs)[0];
  }
  /// Works out a step from the error of the last prediction. `trust` is from 0 to 1.
  void plan(double error, double trust) noexcept;
  /// Takes it. In between, other filters can work while the plan's divisions finish.
  void move() noexcept;

  /// Forgets the weights, and all that it knew of them.
  void restart(std::uint64_t seed) noexcept;

  nn::Network network() const;
  Saved saved() const;

 private:
  struct Variance {
    std::size_t index;
    double drift_share;
  };

  simd::FilterVectors vectors() noexcept;
  void reset_covariance(double prior) noexcept;
  void tune(const simd::Projections& along, double error) noexcept;

  nn::RowPass pass_;
  std::size_t moving_, first_moving_;
  bool tunes_rate_, tunes_integral_, tunes_derivative_;
  Memory memory_;
  std::optional<simd::Move> planned_;
  AlignedVector<double> weights_, jacobian_, vectors_, covariance_;
  std::vector<Variance> diagonal_;
};

}  // namespace etalonic::online
