#include "iei/trees/random_checklists.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"

// Loops here work on local copies of pointers and of the generator, because a store of a byte
// would make the compiler reload every member.

namespace etalonic::iei::trees {

RandomChecklists::RandomChecklists(const TrainingSet& data, const ForestOptions& options,
                                   std::size_t tree)
    : data_(data),
      max_checks_(options.limits.max_checks),
      max_features_(std::min(data.features(), options.max_features.value_or(std::size_t(
                                                  std::ceil(3 * std::sqrt(data.features())))))),
      random_(options.seed, tree),
      least_merit_(float(0.1 + 0.8 * random_.uniform())),
      between_rows_(tree % 2 == 0),
      features_(data.features()),
      least_(round_up(data.features(), max_vector_bytes)),
      least_present_(least_),
      greatest_(least_),
      first_(least_),
      last_(least_),
      own_low_(least_.size()),
      rest_low_(least_.size()),
      searches_(max_features_),
      merits_(max_features_),
      kept_(max_features_),
      cuts_(max_features_) {
  std::iota(features_.begin(), features_.end(), 0);
}

std::span<const Cut> RandomChecklists::draw(std::span<const ClassRun> runs) {
  const std::size_t own_count = take_sides(runs);
  const Rows own = Rows(sides_).first(own_count), rest = Rows(sides_).subspan(own_count);
  kernels_.extremes(data_.bins(), sides_, least_.data(), least_present_.data(), greatest_.data());
  const Rows features = Rows(features_).first(draw_features());
  draw_limits(features, own, rest);
  kernels_.count_within(data_.bins(), own, first_.data(), last_.data(), own_low_.data());
  kernels_.count_within(data_.bins(), rest, first_.data(), last_.data(), rest_low_.data());
  return keep_the_best(features, float(own.size()), float(rest.size()));
}

std::size_t RandomChecklists::take_sides(std::span<const ClassRun> runs) {
  constexpr std::size_t most_rows = 2048;
  double spot = 0;
  for (const ClassRun& run : runs) spot += run.weight;
  spot *= random_.uniform();
  std::size_t base = 0;
  for (const ClassRun& run : runs.first(runs.size() - 1)) base += (spot -= run.weight) > 0;
  others_.resize(runs.size() - 1);
  for (std::size_t i = 0; i < others_.size(); ++i) others_[i] = runs[i + (i >= base)];

  sides_.clear();
  const auto add = [&](std::span<const ClassRun> side) {
    std::size_t rows = 0;
    for (const ClassRun& run : side) rows += run.rows.size();
    if (rows <= most_rows && data_.unit_weights()) {
      for (const ClassRun& run : side)
        sides_.insert(sides_.end(), run.rows.begin(), run.rows.end());
    } else {
      draw_evenly(side, data_.weights(), std::min(rows, most_rows), 0.999 * random_.uniform(),
                  [&](std::uint32_t row) { sides_.push_back(row); });
    }
    return sides_.size();
  };
  const std::size_t own = add(runs.subspan(base, 1));
  add(others_);
  return own;
}

std::size_t RandomChecklists::draw_features() {
  Random random = random_;
  std::size_t drawn = 0;
  for (std::size_t i = 0; i < features_.size() && drawn < max_features_; ++i) {
    const std::uint32_t feature =
        std::exchange(features_[i + random.below(features_.size() - i)], features_[i]);
    features_[i] = features_[drawn];
    features_[drawn] = feature;
    drawn += least_[feature] < greatest_[feature];
  }
  random_ = random;
  return drawn;
}

void RandomChecklists::draw_limits(Rows features, Rows own, Rows rest) {
  Random random = random_;
  const MatrixView<const std::uint8_t> bins = data_.bins();
  const std::uint8_t *least = least_.data(), *least_present = least_present_.data(),
                     *greatest = greatest_.data();
  std::uint8_t *first = first_.data(), *last = last_.data();
  const std::span searches(searches_.data(), features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    const std::uint32_t feature = features[i];
    const std::uint64_t bits = random.next();
    std::uint32_t low = least_present[feature], high = greatest[feature];
    if (between_rows_) {
      const std::uint32_t a = bins(own[(bits & 0xffff) * own.size() >> 16], feature);
      const std::uint32_t b = bins(rest[(bits >> 16 & 0xffff) * rest.size() >> 16], feature);
      const std::uint32_t apart = (a != b) & (a > 0) & (b > 0);
      low += apart * (std::min(a, b) - low);
      high += apart * (std::max(a, b) - high);
    }
    const Scale& scale = data_.scale(feature);
    searches[i] = scale.search(low, high, double(std::uint32_t(bits >> 32)) * 0x1p-32);
    first[feature] = 1;
    if (least[feature] > 0) continue;
    // Missing readings count as high, or as low, or are parted from all the others.
    const std::size_t way = low == high ? 2 : random.below(3);
    first[feature] = way != 1;
    if (way == 2) searches[i].high = (searches[i].low = scale.last_bin()) + 1;
  }
  Scale::finish(searches);
  for (std::size_t i = 0; i < features.size(); ++i)
    last[features[i]] = std::uint8_t(searches[i].low);
  random_ = random;
}

std::span<const Cut> RandomChecklists::keep_the_best(Rows features, float own, float rest) {
  const auto low_rows = [&](std::size_t feature) {
    return float(own_low_[feature] + rest_low_[feature]);
  };
  const auto excess = [&](std::size_t feature) {
    return float(own_low_[feature]) * rest - float(rest_low_[feature]) * own;
  };
  float most = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const float low = low_rows(features[i]), surplus = excess(features[i]);
    merits_[i] = surplus * surplus / (low * (own + rest - low));  // in proportion to chi-square
    most = std::max(most, merits_[i]);
  }
  std::size_t kept = 0, best = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    kept_[kept] = features[i];
    best += (kept - best) * (merits_[i] >= most);
    kept += merits_[i] >= least_merit_ * most;
  }
  std::swap(kept_[0], kept_[best]);
  const std::span cuts(cuts_.data(), std::min(kept, max_checks_));
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    const std::uint32_t feature = kept_[i];
    const bool missing_low =
        least_[feature] > 0 ? 2 * low_rows(feature) > own + rest : first_[feature] == 0;
    cuts[i] = {feature, last_[feature], missing_low, excess(feature) > 0};
  }
  return cuts;
}

}  // namespace etalonic::iei::trees
