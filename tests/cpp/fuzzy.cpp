#include "allocations.hpp"
#include "check.hpp"
#include "etalonic/fuzzy/training.hpp"
#include "etalonic/model/mixture.hpp"

using namespace etalonic;

namespace {

/// Column 0 tells two modes apart. One follows column 1, and the other column 2.
struct Modes {
  Matrix<double> inputs{300, 3}, targets{300, 1};

  Modes() {
    for (std::size_t row = 0; row < inputs.rows(); ++row) {
      const double time = double(row), first = std::sin(0.37 * time), second = std::cos(1.1 * time);
      inputs(row, 0) = row % 2 * 10 + 0.2 * std::sin(2.3 * time);
      inputs(row, 1) = first;
      inputs(row, 2) = second;
      targets(row, 0) = (row % 2 ? 5 + first : second * second) + 0.05 * std::sin(time * time);
    }
  }
};

}  // namespace

TEST(fuzzy_rules_keep_their_own_inputs_and_survive_a_file) {
  const Modes data;
  const fuzzy::Fit fit = fuzzy::train(data.inputs, data.targets, {.n_rules = 2}, {.threads = 2});
  CHECK(fuzzy::inputs_used(fit.mixture.conclusions()[0]) == std::vector<std::size_t>{2});
  CHECK(fuzzy::inputs_used(fit.mixture.conclusions()[1]) == std::vector<std::size_t>{1});

  const Model model = Model::from_json(make_model(fit.mixture).to_json());
  Workspace workspace(model);
  Matrix<double> predicted(300, 1);
  CHECK(0 ==
        check::allocations_in([&] { model.predict(data.inputs.view(), {predicted}, workspace); }));
  for (std::size_t row = 0; row < 300; ++row) {
    CHECK_NEAR(predicted(row, 0), data.targets(row, 0), 0.1);
  }
}

TEST(fuzzy_training_refuses_what_does_not_fit) {
  Modes data;
  const std::vector<std::int32_t> regions(300, 4);
  CHECK_REFUSED("without gaps", fuzzy::train(data.inputs, data.targets, {.regions = regions}));
  data.inputs(7, 1) = HUGE_VAL;
  CHECK_REFUSED("row 7", fuzzy::train(data.inputs, data.targets));
}
