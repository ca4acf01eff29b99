#include "iei/containers/arrangement.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace etalonic::iei {

Arrangement::Arrangement(std::vector<std::size_t> class_starts, Matrix<Step> entry_steps, Step step)
    : starts(std::move(class_starts)),
      entries(std::move(entry_steps)),
      steps(entries.rows(), step),
      references(features(), classes()),
      distances(classes(), entries.columns()),
      separations(classes(), classes()) {
  const std::span<std::uint32_t> first = distances.row(0);
  for (std::size_t feature = 0; feature < features(); ++feature) {
    for (std::size_t row = 0; row < first.size(); ++row) {
      first[row] += entries(feature, row) <= step;
    }
  }
  for (std::size_t label = 1; label < classes(); ++label) {
    std::ranges::copy(first, distances.row(label).begin());
  }
}

std::uint32_t Arrangement::ones(std::size_t feature, std::size_t label) const noexcept {
  const auto own = entries.row(feature).subspan(starts[label], rows(label));
  return std::uint32_t(
      std::ranges::count_if(own, [step = steps[feature]](Step entry) { return entry <= step; }));
}

void Arrangement::set_bit(std::size_t feature, std::size_t label, bool bit) noexcept {
  if (references(feature, label) == bit) return;
  references(feature, label) = bit;
  const Step step = steps[feature];
  const Step* entry = entries.row(feature).data();
  for (std::uint32_t& distance : distances.row(label)) {
    distance += (*entry++ <= step) == bit ? -1 : 1;
  }
  for (std::size_t other = 0; other < classes(); ++other) {
    if (other == label) continue;
    separations(other, label) = separations(label, other) +=
        references(feature, other) == bit ? -1 : 1;
  }
}

void Arrangement::set_step(std::size_t feature, Step step) noexcept {
  const Step before = std::exchange(steps[feature], step);
  for (std::size_t label = 0; label < classes() && step != before; ++label) {
    const int sign = references(feature, label) ? -1 : 1;
    const Step* entry = entries.row(feature).data();
    for (std::uint32_t& distance : distances.row(label)) {
      distance += sign * ((*entry <= step) - (*entry <= before));
      ++entry;
    }
  }
}

FeatureTrial::FeatureTrial(const Arrangement& arrangement, Criterion criterion)
    : arrangement_(arrangement),
      criterion_(criterion),
      by_entry_(arrangement.entries.columns()),
      rivals_(arrangement.classes()),
      windows_(arrangement.classes()),
      own_(arrangement.features()),
      other_(arrangement.features()),
      radii_(arrangement.classes()),
      balls_(arrangement.classes()) {}

void FeatureTrial::open(std::size_t feature) {
  const Arrangement& now = arrangement_;
  feature_ = feature;
  ones_.assign(now.classes(), 0);
  memos_.assign(now.classes(), {unfilled, 0, 0, 0, false});
  counts_.clear();
  const std::span<const Step> entries = now.entries.row(feature);
  std::vector<std::uint32_t> places(std::size_t{std::ranges::max(entries)} + 1);
  for (std::size_t label = 0; label < now.classes(); ++label) {
    const auto first = std::uint32_t(now.starts[label]), end = std::uint32_t(now.starts[label + 1]);
    std::ranges::fill(places, 0);
    for (std::uint32_t row = first; row < end; ++row) ++places[entries[row]];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), first);
    for (std::uint32_t row = first; row < end; ++row) by_entry_[places[entries[row]]++] = row;

    const auto separation = [&](std::size_t other) {
      return now.separations(label, other) -
             (now.references(feature, label) != now.references(feature, other));
    };
    std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
    for (std::size_t other = 0; other < now.classes(); ++other) {
      if (other != label) least = std::min(least, separation(other));
    }
    windows_[label] = window_of(label, least + 1);
    rivals_[label].assign(1, {label, 0});
    for (std::size_t other = 0; other < now.classes(); ++other) {
      if (other != label && separation(other) <= least + 1) {
        rivals_[label].push_back({other, separation(other)});
      }
    }
  }
}

FeatureTrial::Window FeatureTrial::window_of(std::size_t label,
                                             std::uint32_t separation) const noexcept {
  const auto distance = distance_from(label);
  std::uint32_t nearest = separation, farthest = 0;
  for (std::size_t row = arrangement_.starts[label]; row < arrangement_.starts[label + 1]; ++row) {
    nearest = std::min(nearest, distance(row));
    farthest = std::max(farthest, distance(row));
  }
  // A radius of 0 is never taken, so the window starts one short.
  const std::uint32_t start = std::max(nearest, 1U) - 1;
  return {start, std::min(separation, farthest + 2) - start};
}

bool FeatureTrial::widen_to(Step step) noexcept {
  bool changed = false;
  for (std::size_t label = 0; label < ones_.size(); ++label) {
    const std::uint32_t* rows = &by_entry_[arrangement_.starts[label]];
    for (std::uint32_t& ones = ones_[label];
         ones < arrangement_.rows(label) && arrangement_.entries(feature_, rows[ones]) <= step;
         ++ones) {
      changed = true;
    }
  }
  return changed;
}

void FeatureTrial::histogram(std::size_t label, Counts& counts, bool bit,
                             std::span<std::uint32_t> out) {
  const Arrangement& now = arrangement_;
  const Window window = windows_[label];
  const std::uint32_t length = window.length;
  // Nearer rows share the window's first place, and farther ones the place after its last.
  const auto place = [window, distance = distance_from(label)](std::size_t row) {
    return std::clamp(distance(row), window.start, window.start + window.length) - window.start;
  };
  const std::size_t start = now.starts[counts.label], end = now.starts[counts.label + 1];
  if (counts.first == unfilled) {
    counts.first = counts_.size();
    counts_.resize(counts.first + 2 * (length + 1));
    std::uint32_t* all = &counts_[counts.first];
    for (std::size_t row = start; row < end; ++row) ++all[place(row)];
  }
  const std::uint32_t* all = &counts_[counts.first];
  std::uint32_t* ones = &counts_[counts.first + length + 1];
  const std::uint32_t entered = ones_[counts.label];
  for (const std::uint32_t row :
       std::span(by_entry_).subspan(start + counts.counted_ones, entered - counts.counted_ones)) {
    ++ones[place(row)];
  }
  counts.counted_ones = entered;

  // Rows whose bit differs from the reference's lie one further out.
  out[0] = bit ? ones[0] : all[0] - ones[0];
  std::uint32_t* __restrict to = out.data();
  if (bit) {
    for (std::size_t d = 1; d < out.size(); ++d) to[d] = ones[d] + all[d - 1] - ones[d - 1];
  } else {
    for (std::size_t d = 1; d < out.size(); ++d) to[d] = all[d] - ones[d] + ones[d - 1];
  }
}

Rating FeatureTrial::rate(std::span<const std::uint8_t> bits) {
  Rating sums;
  for (std::size_t label = 0; label < bits.size(); ++label) {
    const bool bit = bits[label];
    const auto apart = [&](const Counts& rival) {
      return rival.separation + (bit != bits[rival.label]);
    };
    Counts& neighbour = *std::ranges::min_element(std::span(rivals_[label]).subspan(1), {}, apart);
    const std::uint32_t separation = apart(neighbour);
    const Memo memo{neighbour.label, separation, ones_[label], ones_[neighbour.label], bit};
    const Window window = windows_[label];
    const std::uint32_t length = std::min(window.length, separation - window.start);
    if (length < 2) {
      balls_[label] = {};
    } else if (memo != memos_[label]) {
      const auto own = std::span(own_).first(length), other = std::span(other_).first(length);
      histogram(label, rivals_[label][0], bit, own);
      histogram(label, neighbour, bit, other);
      balls_[label] = best_ball(criterion_, {own, arrangement_.rows(label)},
                                {other, arrangement_.rows(neighbour.label)});
      if (balls_[label].radius > 0) balls_[label].radius += window.start;
    }
    memos_[label] = memo;
    radii_[label] = balls_[label].radius;
    sums.criterion += balls_[label].criterion;
    sums.compactness += balls_[label].compactness(separation);
  }
  return {sums.criterion / double(bits.size()), sums.compactness / double(bits.size())};
}

}  // namespace etalonic::iei
