#include <random>
#include <utility>

#include "check.hpp"
#include "etalonic/nn/row_pass.hpp"
#include "etalonic/nn/training.hpp"

using namespace etalonic;

namespace {

Matrix<double> noise(std::size_t rows, std::size_t columns, unsigned seed) {
  std::mt19937 random(seed);
  Matrix<double> values(rows, columns);
  for (double& value : values.values()) value = double(random()) * 0x1p-31 - 1;
  return values;
}

Matrix<double> saddle(const Matrix<double>& inputs) {
  Matrix<double> targets(inputs.rows(), 1);
  for (std::size_t i = 0; i < inputs.rows(); ++i) targets(i, 0) = 50 + inputs(i, 0) * inputs(i, 1);
  return targets;
}

double rmse(const Matrix<double>& a, const Matrix<double>& b) {
  double total = 0;
  for (std::size_t i = 0; i < a.rows(); ++i) total += std::pow(a(i, 0) - b(i, 0), 2);
  return std::sqrt(total / double(a.rows()));
}

}  // namespace

TEST(nn_jacobian_of_a_row_matches_finite_differences) {
  for (const auto& sizes : {std::vector<std::size_t>{3, 5, 1}, {9, 37, 1, 11, 3}}) {
    nn::RowPass pass{nn::Architecture(sizes)};
    Matrix<double> weights = noise(1, pass.architecture().weight_count(), 1), exact = weights;
    const Matrix<double> row = noise(1, sizes.front(), 2);
    const std::size_t output = sizes.back() - 1;
    const double value = pass.forward(weights.values(), row.values())[output];
    pass.jacobian(weights.values(), output, exact.values());
    for (std::size_t i = 0; i < weights.columns(); ++i) {
      weights(0, i) += 1e-7;
      CHECK_NEAR((pass.forward(weights.values(), row.values())[output] - value) / 1e-7, exact(0, i),
                 1e-5);
      weights(0, i) -= 1e-7;
    }
  }
}

TEST(nn_blocks_and_single_rows_predict_alike) {
  const nn::Architecture network({19, 35, 7, 3}, nn::Activation::logistic, nn::Output::softmax);
  const Matrix<double> rows = noise(71, 19, 3);
  for (const auto precision : {nn::Precision::float32, nn::Precision::float64}) {
    const Matrix<double> weights = noise(1, network.weight_count(), 4);
    const nn::Ensemble ensemble({{network, {weights.values().begin(), weights.values().end()}}},
                                nn::Scaling::none(19), nn::Scaling::none(3), precision);
    const Matrix<double> all = ensemble.predict(rows.view());
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      CHECK_NEAR(ensemble.predict(rows.view().block(i, 1))(0, 2), all(i, 2),
                 precision == nn::Precision::float32 ? 1e-6 : 1e-14);
    }
  }
}

TEST(nn_single_rows_of_any_shape_ignore_what_the_scratch_memory_held) {
  const auto agree = [](const nn::Architecture& network, nn::Precision precision) {
    const Matrix<double> rows = noise(4, network.inputs(), 3);
    const Matrix<double> weights = noise(1, network.weight_count(), 4);
    const nn::Ensemble ensemble({{network, {weights.values().begin(), weights.values().end()}}},
                                nn::Scaling::none(network.inputs()),
                                nn::Scaling::none(network.outputs()), precision);
    const Matrix<double> expected = ensemble.predict(rows.view());
    std::vector<std::byte> not_numbers(ensemble.scratch_bytes(), std::byte{0xff});
    std::vector<double> outputs(network.outputs());
    ensemble.predict_row(&rows(0, 0), outputs.data(), not_numbers.data());
    for (std::size_t i = 0; i < outputs.size(); ++i) CHECK_NEAR(outputs[i], expected(0, i), 1e-4);
  };
  for (const auto precision : {nn::Precision::float32, nn::Precision::float64}) {
    for (std::size_t size = 1; size < 70; ++size) {
      agree(nn::Architecture({size, 1}), precision);
      agree(nn::Architecture({size, size, 1, size}), precision);
      agree(nn::Architecture({3, size, 2}, nn::Activation::relu, nn::Output::logistic), precision);
    }
  }
}

TEST(nn_every_solver_learns_a_saddle_on_any_number_of_threads) {
  const Matrix<double> inputs = noise(150, 2, 5), targets = saddle(inputs), fresh = noise(50, 2, 6);
  for (const auto solver : {nn::Solver::lm, nn::Solver::lbfgs, nn::Solver::adam, nn::Solver::sgd}) {
    const nn::Options options{.hidden_layer_sizes = {{6}},
                              .activation = nn::Activation::tanh,
                              .solver = solver,
                              .n_networks = 2,
                              .max_iter = 100,
                              .batch_size = 16,
                              .learning_rate_init = 0.02};
    const nn::Fit fit = nn::train({inputs.view(), targets.view()}, options);
    CHECK(rmse(fit.ensemble.predict(fresh.view()), saddle(fresh)) < 0.05);
    CHECK(nn::train({inputs.view(), targets.view()}, options, {.threads = 2})
              .ensemble.networks()[1]
              .weights == fit.ensemble.networks()[1].weights);
  }
}

TEST(nn_defaults_blend_networks_alike_on_any_number_of_threads) {
  const Matrix<double> inputs = noise(32, 2, 9), targets = saddle(inputs), fresh = noise(50, 2, 6);
  const nn::Dataset data{inputs.view(), targets.view()};
  const Matrix<double> predicted =
      nn::train(data, {.n_networks = 2}).ensemble.predict(fresh.view());
  CHECK(rmse(predicted, saddle(fresh)) < 0.05);
  CHECK(nn::train(data, {.n_networks = 2}, {.threads = 3}).ensemble.predict(fresh.view()) ==
        predicted);
}

TEST(nn_learns_weighted_shares_of_classes) {
  const Matrix<double> inputs = noise(120, 2, 7);
  Matrix<double> shares(120, 2);
  std::vector<double> weights(120);
  for (std::size_t i = 0; i < 120; ++i) {
    weights[i] = i % 4 ? 3 : 0;
    shares(i, 0) = weights[i] ? 1 / (1 + std::exp(-3 * inputs(i, 0))) : 1;
    shares(i, 1) = 1 - shares(i, 0);
  }
  const nn::Fit fit =
      nn::train({inputs.view(), shares.view(), nn::Output::softmax, weights},
                {.hidden_layer_sizes = {{3}}, .solver = nn::Solver::lm, .alpha = 1e-3});
  CHECK_NEAR(fit.ensemble.predict(inputs.view())(0, 0), 1 / (1 + std::exp(-3 * inputs(0, 0))),
             0.02);
}

TEST(nn_training_names_a_bad_cell) {
  Matrix<double> inputs = noise(20, 3, 8);
  const Matrix<double> targets = saddle(inputs);
  inputs(7, 2) = NAN;
  CHECK_REFUSED("row 7, column 2", nn::train({std::as_const(inputs).view(), targets.view()}));
}
