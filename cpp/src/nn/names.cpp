#include <array>
#include <string>

#include "etalonic/error.hpp"
#include "etalonic/nn/training.hpp"

namespace etalonic::nn {
namespace {

// In the order of the enumerations.
constexpr std::array activations{"identity", "logistic", "tanh", "relu", "threshold"};
constexpr std::array outputs{"identity", "exponential", "softmax", "logistic"};
constexpr std::array solvers{"lm", "lbfgs", "adam", "sgd"};
constexpr std::array schedules{"constant", "invscaling", "adaptive", "cosine"};
constexpr std::array stops{"converged", "max_iter", "validation"};

template <class Enum>
Enum find(std::span<const char* const> names, std::string_view wanted, const std::string& option) {
  std::string choices;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (wanted == names[index]) return Enum(index);
    choices.append(index ? ", " : "").append(names[index]);
  }
  throw InputError(option + " is '" + std::string(wanted) + "'; choose from " + choices);
}

}  // namespace

std::string_view name(Activation activation) noexcept { return activations[int(activation)]; }
std::string_view name(Output output) noexcept { return outputs[int(output)]; }
std::string_view name(Solver solver) noexcept { return solvers[int(solver)]; }
std::string_view name(Stop stop) noexcept { return stops[int(stop)]; }

Activation activation_named(std::string_view name) {
  return find<Activation>(activations, name, "activation");
}
Output output_named(std::string_view name) { return find<Output>(outputs, name, "output"); }
Solver solver_named(std::string_view name) { return find<Solver>(solvers, name, "solver"); }
Schedule schedule_named(std::string_view name) {
  return find<Schedule>(schedules, name, "learning_rate");
}

}  // namespace etalonic::nn
