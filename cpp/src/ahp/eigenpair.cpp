#include <algorithm>
#include <cmath>
#include <numeric>

#include "ahp/algebra.hpp"
#include "simd/perron.hpp"

namespace etalonic::ahp {
namespace {

/// One step of the power method. Tells whether it left the vector as it was.
bool step(MatrixView<const double> matrix, Eigenpair& pair, std::vector<double>& scratch) {
  simd::perron_kernels().multiply(matrix, pair.vector.data(), scratch.data());
  pair.value = normalise(scratch);
  pair.vector.swap(scratch);
  return std::ranges::equal(pair.vector, scratch, [](double now, double before) {
    return std::abs(now - before) <= simd::perron_tolerance * now;
  });
}

}  // namespace

double normalise(std::span<double> values) noexcept {
  const double total = std::reduce(values.begin(), values.end());
  const double scale = 1 / total;
  for (double& value : values) value *= scale;
  return total;
}

void exponentiate(std::span<double> logs) noexcept {
  const double greatest = std::ranges::max(logs);
  for (double& value : logs) value = std::exp(value - greatest);
  normalise(logs);
}

Eigenpair principal_eigenpair(MatrixView<const double> matrix) {
  const std::size_t n = matrix.rows();
  Eigenpair pair{0, std::vector<double>(n, 1 / double(n))};
  std::vector<double> scratch(n);
  double log_growth = 0;
  for (std::size_t done = 0; done < simd::perron_steps; ++done) {
    if (step(matrix, pair, scratch)) return pair;
    if (done >= simd::perron_steps / 2) log_growth += std::log(pair.value);
  }

  // Judgments that run in circles give other eigenvalues nearly as large as the principal one. A
  // shift separates them and each squaring doubles the steps taken. Nothing is ever subtracted,
  // so the smallest weights stay accurate.
  Matrix<double> power(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    std::ranges::copy(matrix.row(i), power.row(i).begin());
    power(i, i) += std::exp(2 * log_growth / simd::perron_steps);
  }
  constexpr int squarings = 64;  // more steps than a double has digits to show
  for (int done = 0; done < squarings; ++done) {
    normalise(power.values());
    power = product(power, power);
    step(power, pair, scratch);
    if (step(matrix, pair, scratch)) break;
  }
  return pair;
}

}  // namespace etalonic::ahp
