#include <algorithm>

#include "iei/trees/sapling.hpp"

namespace etalonic::iei::trees {

void Container::sharpen(const TrainingSet& data, std::span<const ClassRun> runs,
                        double least_weight, double gain) {
  const double price = 2 * data.typical_weight(runs);
  for (std::size_t first = 0; first < cuts_.size(); ++first) {
    const Cut side = cuts_[first];
    const auto alike = [&](Cut cut) {
      return cut.feature == side.feature && cut.upper == side.upper;
    };
    if (std::ranges::any_of(std::span(cuts_).first(first), alike)) continue;
    const Scale& scale = data.scale(side.feature);
    const std::size_t top = scale.last_bin() + 1;
    std::uint8_t failures[256]{};
    std::uint8_t count = 0;
    for (const Cut cut : cuts_) {
      if (!alike(cut)) continue;
      ++count;
      for (std::size_t bin = 1; bin < top; ++bin) failures[bin] += cut.fails(std::uint8_t(bin));
    }
    const auto each_row = [&](auto visit) {
      std::uint8_t* distance = distances_.data();
      for (std::size_t run = 0; run < runs.size(); ++run) {
        for (const std::uint32_t row : runs[run].rows) {
          visit(run, row, data.bins()(row, side.feature), *distance++);
        }
      }
    };

    // Rows whose side depends on these checks are counted at their bins, and the rest at the ends.
    histogram_.assign(runs.size() * (top + 1), 0);
    const MatrixView<double> histogram(histogram_.data(), runs.size(), top + 1);
    each_row([&](std::size_t run, std::uint32_t row, std::uint8_t bin, std::uint8_t distance) {
      const bool depends = (bin > 0) & (radius_ - (distance - failures[bin]) < count);
      const std::size_t end = (distance <= radius_) == side.upper ? 0 : top;
      histogram(run, depends ? bin : end) += data.weights()[row];
    });
    const Division best = best_division(histogram, least_weight);
    if (best.gain <= gain + price || best.first == 0 || best.last + 1 == top) continue;

    gain = best.gain;
    Cut moved = side;
    moved.bin = scale.midway(std::uint8_t(best.first), std::uint8_t(best.last + 1));
    for (Cut& cut : cuts_) cut.bin = alike(cut) ? moved.bin : cut.bin;
    each_row([&](std::size_t, std::uint32_t, std::uint8_t bin, std::uint8_t& distance) {
      if (bin > 0) distance += count * moved.fails(bin) - failures[bin];
    });
  }
}

}  // namespace etalonic::iei::trees
