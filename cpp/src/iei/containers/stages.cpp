#include "iei/containers/stages.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

/// Each step depends on the last, so they run in order; parallel_for reports their progress.
template <class Run>
void in_turn(std::size_t count, const Execution& execution, Run run) {
  parallel_for(count, {1, execution.progress}, [&](const Task& task) { run(task.index); });
}

}  // namespace

Stages::Stages(Arrangement& arrangement, Criterion criterion, double level)
    : arrangement_(arrangement),
      trial_(arrangement, criterion),
      levels_(arrangement.classes(), level) {
  for (std::size_t label = 0; label < arrangement.classes(); ++label) {
    for (std::size_t feature = 0; feature < arrangement.features(); ++feature) {
      arrangement.set_bit(feature, label, bit(arrangement.ones(feature, label), label, level));
    }
  }
  open_as_it_is(0);
  improves(arrangement.references.row(0));
}

void Stages::open_as_it_is(std::size_t feature) {
  trial_.open(feature);
  trial_.widen_to(arrangement_.steps[feature]);
}

bool Stages::improves(std::span<const std::uint8_t> bits) {
  const Rating rating = trial_.rate(bits);
  if (!rating.beats(rating_)) return false;
  rating_ = rating;
  radii_ = trial_.radii();
  return true;
}

bool Stages::choose_class_levels(const std::vector<double>& levels, std::size_t base,
                                 const Execution& execution) {
  const std::size_t features = arrangement_.features();
  std::vector<std::uint32_t> ones(features);
  std::vector<std::uint8_t> best(features);
  bool changed = false;
  in_turn(arrangement_.classes(), execution, [&](std::size_t label) {
    if (label == base) return;
    for (std::size_t i = 0; i < features; ++i) {
      ones[i] = arrangement_.ones(i, label);
      best[i] = arrangement_.references(i, label);
    }
    for (const double level : levels) {
      bool differs = false;
      for (std::size_t i = 0; i < features; ++i) {
        differs |= arrangement_.references(i, label) != bit(ones[i], label, level);
        arrangement_.set_bit(i, label, bit(ones[i], label, level));
      }
      if (!differs) continue;
      open_as_it_is(0);
      if (!improves(arrangement_.references.row(0))) continue;
      changed = true;
      levels_[label] = level;
      for (std::size_t i = 0; i < features; ++i) best[i] = arrangement_.references(i, label);
    }
    for (std::size_t i = 0; i < features; ++i) arrangement_.set_bit(i, label, best[i]);
  });
  return changed;
}

bool Stages::flip_reference_bits(const Execution& execution) {
  std::vector<std::uint8_t> bits(arrangement_.classes());
  bool changed = false;
  in_turn(arrangement_.features(), execution, [&](std::size_t feature) {
    open_as_it_is(feature);
    std::ranges::copy(arrangement_.references.row(feature), bits.begin());
    for (std::uint8_t& flipped : bits) {
      flipped ^= 1;
      improves(bits) ? void(changed = true) : void(flipped ^= 1);
    }
    for (std::size_t label = 0; label < bits.size(); ++label) {
      arrangement_.set_bit(feature, label, bits[label]);
    }
  });
  return changed;
}

bool Stages::choose_tolerances(std::size_t steps, const Execution& execution) {
  std::vector<std::uint8_t> bits(arrangement_.classes()), best_bits;
  bool changed = false;
  in_turn(arrangement_.features(), execution, [&](std::size_t feature) {
    trial_.open(feature);
    best_bits.clear();
    Step best_step = arrangement_.steps[feature];
    for (Step step = 0; step < steps; ++step) {
      if (!trial_.widen_to(step) && step > 0) continue;
      for (std::size_t label = 0; label < bits.size(); ++label) {
        bits[label] = bit(trial_.ones(label), label, levels_[label]);
      }
      if (!improves(bits)) continue;
      changed = true;
      best_step = step;
      best_bits = bits;
    }
    arrangement_.set_step(feature, best_step);
    for (std::size_t label = 0; label < best_bits.size(); ++label) {
      arrangement_.set_bit(feature, label, best_bits[label]);
    }
  });
  return changed;
}

}  // namespace etalonic::iei
