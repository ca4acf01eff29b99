#include "etalonic/learner.hpp"

#include <array>
#include <limits>

#include "allocations.hpp"
#include "check.hpp"

using namespace etalonic;

namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();

std::array<double, 2> readings_at(int time) {
  return {50 + 10 * std::sin(0.37 * time), std::cos(0.91 * time)};
}

/// It follows the first reading at once and the second a sample later, and it drifts.
double quantity_at(int time) {
  return std::tanh(readings_at(time)[0] / 5 - 10) + readings_at(time - 1)[1] + time / 500.0;
}

/// A laboratory that samples every third time, answers four samples later and holds its answer.
double shown_at(int time) { return time < 4 ? none : quantity_at((time - 4) / 3 * 3); }

Learner soft_sensor() { return {{{"feed"}, {"air"}}, "ash", {}, {.delay = 4, .held = true}}; }

}  // namespace

TEST(a_learner_follows_late_and_held_results) {
  Learner learner = soft_sensor();
  CHECK(learner.update(readings_at(0), none).status == Status::unusable);  // it lacks its lags
  double ours = 0, baseline = 0;
  for (int time = 1; time < 900; ++time) {
    const Estimate estimate = learner.update(readings_at(time), shown_at(time));
    CHECK(estimate.new_result == (time >= 4 && time % 3 == 1));
    if (time < 600) continue;
    CHECK(estimate.learned == estimate.new_result && estimate.baseline == shown_at(time));
    ours += std::abs(estimate.prediction - quantity_at(time));
    baseline += std::abs(estimate.baseline - quantity_at(time));
  }
  CHECK(ours < 0.1 * baseline);
}

TEST(a_saved_or_copied_learner_goes_on_exactly) {
  Learner learner = soft_sensor();
  for (int time = 0; time < 100; ++time) learner.update(readings_at(time), shown_at(time));
  Learner copy = learner, resumed = Learner::resume(Model::from_json(learner.model().to_json()));
  CHECK(resumed.inputs().size() == 2 && resumed.target() == "ash");
  for (int time = 100; time < 200; ++time) {
    const double expected = learner.update(readings_at(time), shown_at(time)).prediction;
    CHECK(copy.update(readings_at(time), shown_at(time)).prediction == expected);
    CHECK(resumed.update(readings_at(time), shown_at(time)).prediction == expected);
  }
}

TEST(a_learner_allocates_nothing) {
  Learner learner({{"feed"}, {"air"}}, "ash", {}, {.delay = 4, .online = {.smoothing = 1}});
  CHECK(0 == check::allocations_in([&] {
          for (int time = 0; time < 1100; ++time) learner.update(readings_at(time), shown_at(time));
        }));
}

TEST(a_learner_refuses_what_does_not_fit) {
  Learner learner = soft_sensor();
  CHECK_REFUSED("one reading for each input", learner.update(std::array{1.0}, none));
  CHECK_REFUSED("not saved by an online learner", Learner::resume(learner.networks()));
  CHECK_REFUSED("appears twice", Learner({{"ash"}}, "ash"));
}

TEST(making_a_learner_survives_running_out_of_memory) {
  const std::string target = "a name too long to lie inside its string";
  const Model model = soft_sensor().model();
  CHECK(check::survives_running_out([&] { Learner({Input{"feed"}}, target); }));
  CHECK(check::survives_running_out([&] { Learner{model}; }));
  CHECK(check::survives_running_out([&] { Learner::resume(model); }));
}
