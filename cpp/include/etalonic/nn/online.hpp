// The choices in learning from one sample at a time. etalonic/learner.hpp does the learning.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace etalonic::nn {

/// How a sample's error e and Jacobian h move the weights.
enum class Law {
  descent,         ///< By g = learning_rate h e / (1 + h'h).
  speed_gradient,  ///< By that step and a share of its change since the last sample.
  kalman,          ///< By g = P h e / (1 + h'P h), where P is the weights' covariance.
  pid,             ///< By the Kalman step, its leaky sum and its change, with self-tuning gains.
};

std::string_view name(Law law) noexcept;
Law law_named(std::string_view name);

/// Whatever is left empty is found from the stream.
struct OnlineOptions {
  Law law = Law::pid;
  /// Of tanh units; an empty list is a linear model. Without it, both kinds run and are blended.
  std::optional<std::vector<std::size_t>> hidden_layer_sizes{};
  /// For descent and speed gradient, between 0 and 2.
  std::optional<double> learning_rate{};
  /// For Kalman and PID: the variance that a weight gains with each result, over that of the noise.
  std::optional<double> drift{};
  /// For PID.
  std::optional<double> integral_gain{};
  /// For speed gradient and PID.
  std::optional<double> derivative_gain{};
  /// The width, in samples, of the spline that smooths results. 0 takes them as they are.
  double smoothing = 0;
  std::uint64_t seed = 0;
};

}  // namespace etalonic::nn
