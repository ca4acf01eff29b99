#include <array>
#include <string>

#include "etalonic/names.hpp"
#include "online/tracker.hpp"

namespace etalonic {
namespace {

constexpr std::array<std::string_view, 4> laws{"descent", "speed_gradient", "kalman", "pid"};

}  // namespace

std::string_view nn::name(Law law) noexcept { return laws[std::size_t(law)]; }

nn::Law nn::law_named(std::string_view name) { return named<Law>(laws, name, "law"); }

void online::validate(const nn::OnlineOptions& options) {
  const nn::Law law = options.law;
  require(std::size_t(law) < laws.size(), "there is no such law");
  const auto check = [&](const std::string& option, std::optional<double> value, bool used,
                         int least, int most) {
    if (!value) return;
    if (!used) throw InputError("the " + std::string(name(law)) + " law has no " + option);
    if (*value >= least && *value <= most) return;
    throw InputError(option + " must be from " + std::to_string(least) + " to " +
                     std::to_string(most));
  };
  const bool pid = law == nn::Law::pid;
  check("learning_rate", options.learning_rate, !has_covariance(law), 0, 2);
  check("drift", options.drift, has_covariance(law), 0, 10'000);
  check("integral_gain", options.integral_gain, pid, 0, 2);
  check("derivative_gain", options.derivative_gain, pid || law == nn::Law::speed_gradient, -1, 1);
  const double width = options.smoothing;
  require(width == 0 || (width >= 0.1 && width <= 1e6),
          "smoothing must be 0, or from 0.1 to a million samples");
}

}  // namespace etalonic
