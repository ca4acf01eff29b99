// An input is taken out of a trained network by putting in its place its linear estimate from the
// other inputs. That needs no training, and finds inputs that are repeats as well as noise.
#include <algorithm>
#include <numeric>

#include "etalonic/fuzzy/mixture.hpp"
#include "fuzzy/conclusion.hpp"
#include "nn/cholesky.hpp"
#include "simd/dense.hpp"

namespace etalonic::fuzzy {
namespace {

/// The inverse covariance of the inputs as the network sees them. Unused ones stand apart.
Matrix<double> precision_of(const nn::Ensemble& draft, const Columns& used, const Share& share) {
  const std::size_t width = draft.inputs();
  const auto& [offsets, scales] = draft.input_scaling();
  const double total = std::reduce(share.weights.begin(), share.weights.end());
  const auto add_scaled = simd::dense<double>().add_scaled;
  Matrix<double> matrix(width, width);
  std::vector<double> scaled(width);
  for (std::size_t row = 0; row < share.weights.size(); ++row) {
    for (const std::size_t j : used) scaled[j] = (share.inputs(row, j) - offsets[j]) / scales[j];
    for (const std::size_t j : used) {
      add_scaled(share.weights[row] / total * scaled[j], &scaled[j], &matrix(j, j), width - j);
    }
  }
  nn::Cholesky cholesky(width);
  cholesky.factor<double>(matrix, std::vector(width, 1e-5));
  for (std::size_t j = 0; j < width; ++j) {
    std::ranges::fill(matrix.row(j), 0);
    matrix(j, j) = 1;
    cholesky.solve(matrix.row(j));
  }
  return matrix;
}

nn::Ensemble without(const nn::Ensemble& ensemble, std::size_t input,
                     const Matrix<double>& precision) {
  std::vector<nn::Network> networks = ensemble.networks();
  for (auto& [shape, weights, shares] : networks) {
    const nn::Layer& layer = shape.layers().front();
    for (std::size_t unit = 0; unit < layer.units; ++unit) {
      const double moved = weights[layer.weight(input, unit)] / precision(input, input);
      for (std::size_t j = 0; j < layer.inputs; ++j) {
        weights[layer.weight(j, unit)] -= moved * precision(input, j);
      }
    }
  }
  return {std::move(networks), ensemble.input_scaling(), ensemble.output_scaling()};
}

/// Makes it the precision of the other inputs alone.
void leave_out(std::size_t input, Matrix<double>& precision) {
  const std::vector<double> pivots(precision.row(input).begin(), precision.row(input).end());
  for (std::size_t i = 0; i < pivots.size(); ++i) {
    simd::dense<double>().add_scaled(-pivots[i] / pivots[input], pivots.data(), &precision(i, 0),
                                     pivots.size());
  }
}

struct Losses {
  double held_out, all;
};

}  // namespace

std::vector<double> eliminate(const nn::Ensemble& draft, const Share& trained_on,
                              const Share& held_out, std::span<const double> variances,
                              const Execution& execution) {
  const auto loss_on = [&](const nn::Ensemble& ensemble, const Share& share) {
    const auto losses = row_losses(ensemble.predict(share.inputs.view()), share.targets, variances);
    return std::inner_product(losses.begin(), losses.end(), share.weights.begin(), 0.0);
  };
  const auto losses_of = [&](const nn::Ensemble& ensemble) {
    if (execution.progress) execution.progress(0);
    const double unseen = loss_on(ensemble, held_out);
    return Losses{unseen, unseen + loss_on(ensemble, trained_on)};
  };

  Columns order = inputs_used(draft);
  Matrix<double> precision = precision_of(draft, order, trained_on);
  const Losses whole = losses_of(draft);
  std::vector<double> growth(draft.inputs());
  for (const std::size_t input : order) {
    growth[input] = losses_of(without(draft, input, precision)).all - whole.all;
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t input) { return growth[input]; });

  const double rows = std::reduce(trained_on.weights.begin(), trained_on.weights.end());
  // Without noise the loss is the network's own roughness, which any input may smooth a little.
  const double negligible = std::clamp(whole.all / 2, 1e-10 * rows, 1e-4 * rows);
  nn::Ensemble ensemble = draft;
  Losses now = whole;
  for (const std::size_t input : order) {
    const nn::Ensemble fewer = without(ensemble, input, precision);
    const Losses then = losses_of(fewer);
    // A useless input still fits a few rows' worth of noise; more, if held-out rows do not miss it.
    const double chance = then.held_out < 1.02 * now.held_out ? 30 : 15;
    growth[input] = then.all - now.all;
    if (growth[input] > now.all * (0.005 + std::min(chance / rows, 0.5)) + negligible) continue;
    growth[input] = 0;
    ensemble = fewer;
    now = then;
    leave_out(input, precision);
  }
  return growth;
}

}  // namespace etalonic::fuzzy
