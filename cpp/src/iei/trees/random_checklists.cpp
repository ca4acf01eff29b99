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
namespace {

/// How well one side of a limit, with these rows of the two groups, tells the groups apart.
struct Contrast {
  float own_low, rest_low, own, rest;

  float low() const noexcept { return own_low + rest_low; }
  /// Positive when the base class leans to the low side.
  float excess() const noexcept { return own_low * rest - rest_low * own; }
  /// In proportion to chi-square, and cheaper.
  float merit() const noexcept { return excess() * excess() / (low() * (own + rest - low())); }
  float chi_square() const noexcept { return merit() * (own + rest) / (own * rest); }
};

}  // namespace

RandomChecklists::RandomChecklists(const TrainingSet& data, const ForestOptions& options,
                                   std::size_t tree)
    : data_(data),
      max_checks_(options.limits.max_checks),
      max_features_(std::min(data.features(), options.max_features.value_or(std::size_t(
                                                  std::ceil(3 * std::sqrt(data.features())))))),
      random_(options.seed, tree),
      least_merit_(float(0.1 + 0.8 * random_.uniform())),
      between_rows_(tree % 2 == 0),
      exact_(tree % 3 == 0),
      features_(data.features()),
      least_(round_up(data.features(), max_vector_bytes)),
      least_present_(least_),
      greatest_(least_),
      last_low_(least_),
      zeros_(least_),
      missing_low_(least_.size()),
      own_low_(least_.size()),
      rest_low_(own_low_),
      own_missing_(own_low_),
      rest_missing_(own_low_),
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
  Rows features = Rows(features_).first(draw_features());
  constexpr std::size_t rows_worth_a_search = 200;
  if (exact_ && sides_.size() >= rows_worth_a_search) {
    features = features.first(divide_up(features.size(), 2));  // each now costs and tells more
    for (const std::uint32_t feature : features) {
      last_low_[feature] = best_limit(feature, own, rest);
    }
  } else {
    draw_limits(features, own, rest);
  }
  count_low_sides(features, own, rest);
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
      for (const ClassRun& run : side) {
        sides_.insert(sides_.end(), run.rows.begin(), run.rows.end());
      }
    } else {
      draw_evenly(side, data_.weights(), std::min(rows, most_rows), random_.uniform(),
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
  const std::uint8_t *least = least_present_.data(), *greatest = greatest_.data();
  std::uint8_t* last_low = last_low_.data();
  const std::span searches(searches_.data(), features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    const std::uint32_t feature = features[i];
    const std::uint64_t bits = random.next();
    std::uint32_t low = least[feature], high = greatest[feature];
    if (between_rows_) {
      const std::uint32_t a = bins(own[(bits & 0xffff) * own.size() >> 16], feature);
      const std::uint32_t b = bins(rest[(bits >> 16 & 0xffff) * rest.size() >> 16], feature);
      const std::uint32_t apart = (a != b) & (a > 0) & (b > 0);
      low += apart * (std::min(a, b) - low);
      high += apart * (std::max(a, b) - high);
    }
    const Scale& scale = data_.scale(feature);
    searches[i] = scale.search(low, high, double(std::uint32_t(bits >> 32)) * 0x1p-32);
    if (low == high) searches[i].high = low + 1;  // only its being missing varies
  }
  Scale::finish(searches);
  for (std::size_t i = 0; i < features.size(); ++i) {
    last_low[features[i]] = std::uint8_t(searches[i].low);
  }
  random_ = random;
}

std::uint8_t RandomChecklists::best_limit(std::uint32_t feature, Rows own,
                                          Rows rest) const noexcept {
  const MatrixView<const std::uint8_t> bins = data_.bins();
  std::uint32_t owns[256]{}, rests[256]{};
  for (const std::uint32_t row : own) ++owns[bins(row, feature)];
  for (const std::uint32_t row : rest) ++rests[bins(row, feature)];
  Contrast below{0, 0, float(own.size() - owns[0]), float(rest.size() - rests[0])};
  float most = -1;
  std::uint8_t low = least_present_[feature];
  for (std::uint8_t bin = low; bin < greatest_[feature]; ++bin) {
    below.own_low += float(owns[bin]);
    below.rest_low += float(rests[bin]);
    low = below.merit() > most ? bin : low;
    most = std::max(most, below.merit());
  }
  if (low == greatest_[feature]) return low;  // only its being missing varies
  std::uint8_t high = low + 1;
  while (owns[high] + rests[high] == 0) ++high;
  return data_.scale(feature).midway(low, high);
}

void RandomChecklists::count_low_sides(Rows features, Rows own_rows, Rows rest_rows) {
  kernels_.count_up_to(data_.bins(), own_rows, last_low_.data(), own_low_.data());
  kernels_.count_up_to(data_.bins(), rest_rows, last_low_.data(), rest_low_.data());
  const auto has_missing = [&](std::uint32_t feature) { return least_[feature] == 0; };
  if (std::ranges::none_of(features, has_missing)) return;
  kernels_.count_up_to(data_.bins(), own_rows, zeros_.data(), own_missing_.data());
  kernels_.count_up_to(data_.bins(), rest_rows, zeros_.data(), rest_missing_.data());

  // Missing readings go with the majority, unless their absence says more than chance would.
  constexpr float significant = 10.8F;  // at 0.1%
  const auto own = float(own_rows.size()), rest = float(rest_rows.size());
  for (const std::uint32_t i : features) {
    if (!has_missing(i)) continue;
    const Contrast absence{float(own_missing_[i]), float(rest_missing_[i]), own, rest};
    Contrast low{own_low_[i] - absence.own_low, rest_low_[i] - absence.rest_low, own, rest};
    const bool constant = least_present_[i] == greatest_[i];
    missing_low_[i] = 2 * low.low() > own + rest - absence.low();
    if (missing_low_[i]) low = {float(own_low_[i]), float(rest_low_[i]), own, rest};
    if (constant || (absence.chi_square() > significant && absence.merit() > low.merit())) {
      last_low_[i] = data_.scale(i).last_bin();
      missing_low_[i] = false;
      low = {own - absence.own_low, rest - absence.rest_low, own, rest};
    }
    own_low_[i] = std::uint16_t(low.own_low);
    rest_low_[i] = std::uint16_t(low.rest_low);
  }
}

std::span<const Cut> RandomChecklists::keep_the_best(Rows features, float own, float rest) {
  const auto contrast = [&](std::size_t i) {
    return Contrast{float(own_low_[i]), float(rest_low_[i]), own, rest};
  };
  float most = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    most = std::max(most, merits_[i] = contrast(features[i]).merit());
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
    const Contrast found = contrast(feature);
    const bool missing_low =
        least_[feature] > 0 ? 2 * found.low() > own + rest : missing_low_[feature];
    cuts[i] = {feature, last_low_[feature], missing_low, found.excess() > 0};
  }
  return cuts;
}

}  // namespace etalonic::iei::trees
