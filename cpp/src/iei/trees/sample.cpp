#include "iei/trees/sample.hpp"

#include <algorithm>

namespace etalonic::iei::trees {

Sample::Sample(std::span<const ClassRun> classes, const double* row_weights, std::size_t about) {
  std::size_t all = 0;
  for (const ClassRun& run : classes) all += run.rows.size();
  for (std::uint32_t index = 0; index < classes.size(); ++index) {
    const ClassRun& run = classes[index];
    const auto add = [&](std::uint32_t row, double weight) {
      rows.push_back(row);
      runs.push_back(index);
      weights.push_back(weight);
    };
    const std::size_t quota =
        std::max({about * run.rows.size() / all, about / classes.size(), std::size_t{16}});
    if (run.rows.size() <= quota) {
      for (const std::uint32_t row : run.rows) add(row, row_weights[row]);
    } else {
      draw_evenly({&run, 1}, row_weights, quota, 0.5,
                  [&](std::uint32_t row) { add(row, run.weight / double(quota)); });
    }
  }
}

}  // namespace etalonic::iei::trees
