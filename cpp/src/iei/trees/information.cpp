#include "iei/trees/information.hpp"

#include <algorithm>

namespace etalonic::iei::trees {

const std::array<double, 4096>& x_log_x_table() {
  static const auto table = [] {
    std::array<double, 4096> values{};
    for (std::size_t x = 1; x < values.size(); ++x) values[x] = double(x) * std::log(double(x));
    return values;
  }();
  return table;
}

double entropy(std::span<const double> class_weights) {
  const XLogX x_log_x;
  double total = 0, terms = 0;
  for (const double weight : class_weights) {
    total += weight;
    terms += x_log_x(weight);
  }
  return x_log_x(total) - terms;
}

Division best_division(MatrixView<const double> histogram, double least) {
  const XLogX x_log_x;
  const std::size_t steps = histogram.columns();
  std::array<double, 257> weights, terms;
  std::fill_n(weights.begin(), steps, 0.0);
  std::fill_n(terms.begin(), steps, 0.0);
  double total = 0;
  for (std::size_t label = 0; label < histogram.rows(); ++label) {
    const double* counts = histogram.row(label).data();
    double own = 0;
    bool whole_numbers = true;
    for (std::size_t step = 0; step < steps; ++step) {
      own += counts[step];
      weights[step] += counts[step];
      whole_numbers &= x_log_x.is_listed(counts[step]);
    }
    const double undivided = x_log_x(own);
    if (whole_numbers && x_log_x.is_listed(own)) {
      for (int step = 0, below = 0; step < int(steps); ++step) {
        below += int(counts[step]);
        terms[step] += x_log_x.listed(below) + x_log_x.listed(int(own) - below) - undivided;
      }
    } else {
      double below = 0, term = 0;
      for (std::size_t step = 0; step < steps; ++step) {
        below += counts[step];
        if (counts[step] > 0) term = x_log_x(below) + x_log_x(own - below) - undivided;
        terms[step] += term;
      }
    }
    total += own;
  }
  Division best;
  double below = 0;
  const double whole = x_log_x(total);
  for (std::size_t step = 0, previous = 0; step < steps; ++step) {
    if (weights[step] == 0) continue;
    if (below > 0 && std::min(below, total - below) >= least) {
      const double gain =
          std::max(0.0, terms[previous] - x_log_x(below) - x_log_x(total - below) + whole);
      if (gain > best.gain) best = {gain, previous, step - 1};
    }
    below += weights[step];
    previous = step;
  }
  return best;
}

}  // namespace etalonic::iei::trees
