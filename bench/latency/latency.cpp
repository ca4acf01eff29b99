// The time to predict one row with a 27-10-1 logistic network in float32.
#include <etalonic/c_api.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <etalonic/model/networks.hpp>
#include <etalonic/tier.hpp>
#include <random>
#include <vector>

#ifdef WITH_FANN
#include <floatfann.h>
#endif

namespace {

using namespace etalonic;
using Clock = std::chrono::steady_clock;

constexpr std::size_t inputs = 27, hidden = 10, row_count = 128;

double nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

template <class Call>
std::vector<double> sorted_times(std::size_t rounds, std::size_t calls, Call call) {
  std::vector<double> times(rounds);
  std::size_t row = 0;
  for (double& time : times) {
    const auto start = Clock::now();
    for (std::size_t i = 0; i < calls; ++i) call(row++ % row_count);
    time = nanoseconds_since(start) / double(calls);
  }
  std::ranges::sort(times);
  return times;
}

/// Calls in a loop overlap in the processor; a call between two readings of the clock does not.
template <class Call>
void report(const char* name, Call call) {
  constexpr std::size_t samples = 1'000'000;
  const double clock = sorted_times(samples, 1, [](std::size_t) {})[samples / 2];
  const std::vector<double> alone = sorted_times(samples, 1, call);
  std::printf("| %s | %.0f ns | %.0f ns | %.0f ns |\n", name, sorted_times(1000, 1000, call)[500],
              alone[samples / 2] - clock, alone[samples - samples / 1000] - clock);
}

}  // namespace

int main() {
  std::mt19937 random(0);
  std::uniform_real_distribution<float> uniform(-1, 1);
  const nn::Architecture shape({inputs, hidden, 1}, nn::Activation::logistic);
  std::vector<double> weights(shape.weight_count());
  std::ranges::generate(weights, [&] { return uniform(random); });
  Matrix<float> rows(row_count, inputs);
  std::ranges::generate(rows.values(), [&] { return uniform(random); });

  const nn::Ensemble network({{shape, weights}}, nn::Scaling::none(inputs), nn::Scaling::none(1),
                             nn::Precision::float32);
  const Model model = make_model(network).with_inputs(inputs_of(rows));
  Workspace workspace(model);
  float score;
  std::printf("| One row (%s) | In a loop | Alone, median | Alone, 99.9%% |\n|---|--:|--:|--:|\n",
              name(active_tier()).data());
  report("etalonic, C++",
         [&](std::size_t row) { model.predict(rows.row(row), {&score, 1}, workspace); });

  const std::string text = model.to_json();
  etalonic_model* handle;
  if (etalonic_load_text(text.data(), text.size(), &handle) != ETALONIC_OK) return 1;
  std::uint8_t status;
  report("etalonic, C", [&](std::size_t row) {
    etalonic_predict_float(handle, &rows(row, 0), 1, inputs, &score, nullptr, &status);
  });
  etalonic_free(handle);

#ifdef WITH_FANN
  fann* peer = fann_create_standard(3, unsigned(inputs), unsigned(hidden), 1U);
  fann_set_activation_function_hidden(peer, FANN_SIGMOID);
  fann_set_activation_function_output(peer, FANN_LINEAR);
  fann_randomize_weights(peer, -1, 1);
  report("FANN", [&](std::size_t row) { fann_run(peer, &rows(row, 0)); });
  fann_destroy(peer);
#endif
}
