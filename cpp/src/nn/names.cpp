
#include "etalonic/names.hpp"
#include "etalonic/nn/training.hpp"

namespace etalonic::nn {
namespace {

// In the order of the enumerations.
constexpr std::string_view activations[]{"identity", "logistic", "tanh", "relu", "threshold"};
constexpr std::string_view outputs[]{"identity", "exponential", "softmax", "logistic"};
constexpr std::string_view solvers[]{"lm", "lbfgs", "adam", "sgd"};
constexpr std::string_view schedules[]{"constant", "invscaling", "adaptive", "cosine"};
constexpr std::string_view stops[]{"converged", "max_iter", "validation"};

}  // namespace

std::string_view name(Activation activation) noexcept { return activations[int(activation)]; }
std::string_view name(Output output) noexcept { return outputs[int(output)]; }
std::string_view name(Solver solver) noexcept { return solvers[int(solver)]; }
std::string_view name(Stop stop) noexcept { return stops[int(stop)]; }

Activation activation_named(std::string_view name) {
  return named<Activation>(activations, name, "activation");
}
Output output_named(std::string_view name) { return named<Output>(outputs, name, "output"); }
Solver solver_named(std::string_view name) { return named<Solver>(solvers, name, "solver"); }
Schedule schedule_named(std::string_view name) {
  return named<Schedule>(schedules, name, "learning_rate");
}

}  // namespace etalonic::nn
