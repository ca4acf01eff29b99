#include <algorithm>
#include <cmath>
#include <random>

#include "check.hpp"
#include "etalonic/iei/grow.hpp"
#include "etalonic/iei/learn.hpp"

using namespace etalonic;
using namespace etalonic::iei;

namespace {

/// Class k is raised in every third feature, starting at feature k.
struct Table {
  Matrix<double> values;
  std::vector<std::int32_t> labels;

  Table(std::size_t rows, std::size_t columns, unsigned seed, unsigned gaps_per_hundred = 0)
      : values(rows, columns) {
    std::mt19937 random(seed);
    for (std::size_t row = 0; row < rows; ++row) {
      labels.push_back(std::int32_t(row % 3));
      for (std::size_t i = 0; i < columns; ++i) {
        values(row, i) = double(random() % 1000) + (i % 3 == row % 3 ? 600 : 0);
        if (random() % 100 < gaps_per_hundred) values(row, i) = NAN;
      }
    }
  }

  LabelledRows data() const { return {values.view(), labels, 3}; }

  double accuracy(const Matrix<double>& scores) const {
    double right = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
      right += &*std::ranges::max_element(scores.row(row)) == &scores(row, labels[row]);
    }
    return right / double(labels.size());
  }
};

}  // namespace

TEST(trees_learn_with_gaps_and_predict_blocks_as_they_do_single_rows) {
  const Table training(300, 19, 1, 5), exam(1100, 19, 2, 5);
  for (const Forest& forest :
       {grow_tree(training.data()), grow_forest(training.data(), {.trees = 9})}) {
    const Matrix<double> together = forest.probabilities(exam.values);
    CHECK(exam.accuracy(together) > 0.9);
    const Model model = Model::from_json(make_model(forest).to_json());
    CHECK(std::ranges::equal(forest_of(model).trees(), forest.trees()));
    Workspace workspace;
    for (std::size_t row = 0; row < together.rows(); row += 7) {
      double alone[3];
      model.predict(exam.values.row(row), alone, workspace);
      CHECK(std::ranges::equal(alone, together.row(row)));
    }
  }
}

TEST(trees_do_not_depend_on_threads) {
  const Table table(1500, 20, 3);
  const std::vector<double> class_weights{1, 0.3, 2};
  const Weights weights{.classes = class_weights};
  CHECK(std::ranges::equal(grow_tree(table.data(), {}, weights).trees(),
                           grow_tree(table.data(), {}, weights, {3}).trees()));
  CHECK(std::ranges::equal(grow_forest(table.data(), {.trees = 4}, weights).trees(),
                           grow_forest(table.data(), {.trees = 4}, weights, {3}).trees()));
}

TEST(a_forest_refuses_unsound_trees) {
  const Tree sound{
      {{0, 1, 0, 1}, {0, 1, 0, 0}, {1, 1, 0, 0}}, {{0.5, 0, true, false}}, {{0, 1}, {1, 1}}};
  const auto with = [&](auto damage) {
    Tree tree = sound;
    damage(tree);
    return Forest(1, 2, {tree});
  };
  CHECK(with([](Tree&) {}).probabilities(Matrix<double>(1, 1, 0.7))(0, 1) == 1);
  CHECK_REFUSED("no feature", with([](Tree& tree) { tree.checks[0].feature = 1; }));
  CHECK_REFUSED("radius", with([](Tree& tree) { tree.nodes[0].radius = 1; }));
  CHECK_REFUSED("level order", with([](Tree& tree) { tree.nodes[0].inside = 2; }));
  CHECK_REFUSED("node is missing", with([](Tree& tree) { tree.nodes.pop_back(); }));
  CHECK_REFUSED("does not exist", with([](Tree& tree) { tree.weights[1].label = 2; }));
  CHECK_REFUSED("out of range", with([](Tree& tree) { tree.weights[1].weight = 0; }));
}

TEST(classifiers_name_the_cell_that_they_cannot_use) {
  Table table(9, 4, 4);
  table.values(5, 2) = NAN;
  CHECK_REFUSED("row 5, column 2: the reading is missing", learn_containers(table.data()));
  table.values(5, 2) = INFINITY;
  CHECK_REFUSED("row 5, column 2: the reading is infinite", grow_tree(table.data()));
  table.labels[1] = -1;
  CHECK_REFUSED("row 1: the label", grow_forest(table.data()));
}

TEST(the_stages_improve_on_the_sweep_and_the_containers_recognise_new_rows) {
  const Table training(300, 37, 5), exam(300, 37, 6);
  const Learned learned = learn_containers(training.data(), {.deltas = {0.4, 0.7, 1, 1.3}}, {3});
  CHECK(std::ranges::is_sorted(learned.history, {}, &StageResult::criterion));
  const StageResult first = learned.history.front(), last = learned.history.back();
  CHECK(better(last.criterion, last.compactness, first.criterion, first.compactness));
  const Model model = Model::from_json(make_model(learned.containers).to_json());
  CHECK(exam.accuracy(containers_of(model).memberships(exam.values)) > 0.8);
}
