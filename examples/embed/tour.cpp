// The library without Python, on simulated data: each function here stands alone.
#include <cmath>
#include <cstdio>
#include <etalonic/ahp/priorities.hpp>
#include <etalonic/iei/sharpness.hpp>
#include <etalonic/iei/sweep.hpp>
#include <etalonic/iei/tiles.hpp>
#include <etalonic/learner.hpp>
#include <etalonic/model/networks.hpp>
#include <etalonic/nn/training.hpp>
#include <random>

using namespace etalonic;

namespace {

/// Grey levels within `spread` of 128.
Matrix<std::uint8_t> noise(unsigned spread) {
  std::minstd_rand random(spread);
  Matrix<std::uint8_t> image(64, 64);
  for (auto& pixel : image.values()) pixel = std::uint8_t(128 - spread + random() % (2 * spread));
  return image;
}

void sweep() {
  const auto smooth = noise(10), rough = noise(60);
  const iei::Sweep found = iei::sweep({smooth, rough});
  std::printf("sweep: criterion %.2f\n", found.best ? found.best->criterion : 0.0);
}

void encode_tiles() {
  const auto image = noise(30);
  const iei::TileEncoder encoder({.height = 16, .width = 16});
  std::printf("tiles: %zu encoded\n", encoder.encode_all(image.view()).rows());
}

void focus() {
  const auto before = noise(10), sharp = noise(60), after = noise(20);
  const ImageView frames[] = {before.view(), sharp.view(), after.view()};
  std::printf("focus: frame %zu\n", iei::focus(iei::measure_detail(frames)).best);
}

void train_perceptron() {
  Matrix<double> inputs(100, 1), targets(100, 1);
  for (std::size_t row = 0; row < 100; ++row) {
    inputs(row, 0) = double(row) / 25;
    targets(row, 0) = inputs(row, 0) * inputs(row, 0);
  }
  const MatrixView<const double> x = inputs, y = targets;
  const Model model = make_model(nn::train({x, y}).ensemble).with_inputs(inputs_of(x));
  Workspace workspace(model);
  const double row[] = {3};
  double square[1];
  model.predict(row, square, workspace);
  std::printf("perceptron: 3 squared is %.1f\n", square[0]);
}

void weigh_criteria() {
  const double judgments[] = {1, 3, 1.0 / 3, 1};
  const ahp::Priorities found = ahp::priorities({judgments, 2, 2});
  std::printf("priorities: %.2f and %.2f\n", found.weights[0], found.weights[1]);
}

void learn_online() {
  Learner learner({{.name = "flow"}}, "level");
  double error = 0;
  for (int step = 0; step < 1000; ++step) {
    const double flow[] = {std::sin(step / 5.0)}, level = 10 + 2 * flow[0];
    error = std::abs(learner.update(flow, level).prediction - level);
  }
  std::printf("online: last error %.1f\n", error);
}

}  // namespace

int main() {
  sweep();
  encode_tiles();
  focus();
  train_perceptron();
  weigh_criteria();
  learn_online();
}
