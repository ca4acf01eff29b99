#include "nn/problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "etalonic/error.hpp"

namespace etalonic::nn {
namespace {

template <class T>
[[noreturn]] void refuse_column(MatrixView<const T> table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    require(std::isfinite(table(row, column)), "the value is NaN or infinite",
            {.row = row, .column = column});
  }
  throw InputError("the values are too large to scale", {.column = column});
}

template <class T>
void append_moments(MatrixView<const T> table, const Sample& sample, Moments& moments) {
  // Deviations from a value of the column keep their digits when they are squared and summed.
  const std::size_t size = simd::padded<double>(table.columns());
  AlignedVector<double> centres(size), sums(size), squares(size);
  std::ranges::copy(table.row(sample.rows.front()), centres.begin());
  std::get<simd::MomentOps<T>>(simd::column_kernels())
      .add_moments(table, sample.rows, sample.weights.empty() ? nullptr : sample.weights.data(),
                   centres.data(), sums.data(), squares.data());
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (!std::isfinite(squares[column])) refuse_column(table, column);
    const double shift = sums[column] / moments.rows, mean = centres[column] + shift;
    const double variance = squares[column] / moments.rows - shift * shift;
    const bool only_rounding = variance <= 1e-30 * mean * mean;
    moments.means.push_back(mean);
    moments.variances.push_back(only_rounding ? 0 : variance);
  }
}

void append_moments(const Classes& classes, const Sample& sample, Moments& moments) {
  std::vector<double> totals(classes.count);
  for (const auto& row : sample.rows) totals[classes.codes[row]] += sample.weight_of({&row, 1});
  for (const double total : totals) {
    const double share = total / moments.rows;
    moments.means.push_back(share);
    moments.variances.push_back(share * (1 - share));
  }
}

double scale_for(double mean, double variance) {
  return variance > 0 ? std::sqrt(variance) : std::isnormal(mean) ? std::abs(mean) : 1;
}

}  // namespace

Sample::Sample(const Dataset& data) : rows(data.rows()) {
  validate(data);
  std::iota(rows.begin(), rows.end(), 0);
  if (data.weights.empty()) return;
  const double largest = std::ranges::max(data.weights);
  double total = 0, squares = 0;
  for (const double weight : data.weights) {
    weights.push_back(weight / largest);
    total += weights.back();
    squares += weights.back() * weights.back();
  }
  for (double& weight : weights) weight *= total / squares;
  // Smaller weights would round to zero in float32.
  std::erase_if(rows, [&](std::uint32_t row) { return weights[row] < 1e-30; });
}

double Sample::weight_of(Rows some) const noexcept {
  if (weights.empty()) return double(some.size());
  double total = 0;
  for (const std::uint32_t row : some) total += weights[row];
  return total;
}

Moments moments_of(const Dataset& data, const Sample& sample) {
  Moments moments{sample.weight_of(sample.rows)};
  const auto append = [&](const auto& table) { append_moments(table, sample, moments); };
  std::visit(append, data.inputs);
  std::visit(append, data.targets);
  return moments;
}

Moments merged(const Moments& a, const Moments& b) {
  Moments both{a.rows + b.rows};
  const double share = b.rows / both.rows;
  for (std::size_t column = 0; column < a.means.size(); ++column) {
    const double gap = b.means[column] - a.means[column];
    both.means.push_back(a.means[column] + share * gap);
    both.variances.push_back((1 - share) * (a.variances[column] + share * gap * gap) +
                             share * b.variances[column]);
  }
  return both;
}

Scalings scalings_for(const Dataset& data, const Moments& moments) {
  Scalings scalings{Scaling::none(data.columns()), Scaling::none(data.outputs())};
  const bool single = std::holds_alternative<MatrixView<const float>>(data.inputs);
  for (std::size_t column = 0; column < data.columns(); ++column) {
    const double mean = moments.means[column];
    // A float offset is subtracted alike from float and from double rows.
    scalings.inputs.offsets[column] = single ? double(float(mean)) : mean;
    scalings.inputs.scales[column] = scale_for(mean, moments.variances[column]);
  }
  for (std::size_t output = 0; output < data.outputs(); ++output) {
    const std::size_t column = data.columns() + output;
    const double mean = moments.means[column];
    if (data.output == Output::identity) {
      scalings.targets.offsets[output] = mean;
      scalings.targets.scales[output] = scale_for(mean, moments.variances[column]);
    } else if (data.output == Output::exponential) {
      scalings.targets.scales[output] = scale_for(mean, 0);
    }
  }
  return scalings;
}

}  // namespace etalonic::nn
