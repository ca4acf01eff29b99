#include "etalonic/error.hpp"
#include "etalonic/iei/grow.hpp"
#include "iei/trees/random_checklists.hpp"
#include "iei/trees/sapling.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {
namespace {

using namespace trees;

Tree grow_random_tree(const TrainingSet& data, const ForestOptions& options, const Task& task) {
  constexpr int attempts = 4;
  RandomChecklists checklists(data, options, task.index);
  Sapling sapling(data, options.limits);
  Container container;
  std::vector<ClassRun> runs;
  std::size_t unreported_rows = 0;
  for (std::size_t node = 0; node < sapling.size(); ++node) {
    const Rows rows = sapling.rows(node);
    if ((unreported_rows += rows.size()) > 100'000) {
      unreported_rows = 0;
      task.checkpoint();
    }
    data.group(rows, runs);
    if (!sapling.may_split(node, runs)) continue;
    const auto divides = [&](std::span<const Cut> cuts) {
      container.reset(rows.size());
      container.add(cuts, data, rows);
      return container.fit_radius(data, runs, options.limits.min_leaf_weight) >= 0;
    };
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const std::span<const Cut> cuts = checklists.draw(runs);
      // Checks can cancel each other and leave every row at one distance.
      if (divides(cuts) || (cuts.size() > 1 && divides(cuts.first(1)))) {
        sapling.split(node, container);
        break;
      }
    }
  }
  return sapling.finish();
}

}  // namespace

Forest grow_forest(const LabelledRows& data, const ForestOptions& options, const Weights& weights,
                   const Execution& execution) {
  validate(options.limits);
  require(options.trees >= 1 && options.trees <= Forest::max_trees,
          "a forest has from 1 to 100,000 trees");
  require(options.max_features.value_or(1) >= 1, "max_features must be at least 1");
  const TrainingSet set(data, weights, execution.part(0, 0.05));
  std::vector<Tree> grown(options.trees);
  const Execution growing = execution.part(0.05, 1);
  parallel_for(grown.size(), sized_for(100.0 * double(set.all().size() * grown.size()), growing),
               [&](const Task& task) { grown[task.index] = grow_random_tree(set, options, task); });
  return {set.features(), set.classes(), std::move(grown)};
}

}  // namespace etalonic::iei
