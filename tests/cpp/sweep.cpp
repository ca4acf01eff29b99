#include "etalonic/iei/sweep.hpp"

#include <limits>
#include <random>

#include "allocations.hpp"
#include "check.hpp"
#include "etalonic/iei/separability.hpp"

using namespace etalonic;

namespace {

template <class T>
Matrix<T> striped(std::size_t rows, std::size_t period) {
  std::mt19937 random{unsigned(period)};
  Matrix<T> image(rows, 203);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < image.columns(); ++i) {
      image(row, i) = T(i / period % 2 * 20 + random() % 60);
    }
  }
  return image;
}

}  // namespace

TEST(the_criteria_have_their_published_values) {
  CHECK_NEAR(iei::score(iei::Criterion::shannon, 0.9, 0.2), 0.406352, 1e-6);
  CHECK_NEAR(iei::score(iei::Criterion::kullback, 1, 0.4), 0.154752, 1e-6);
}

TEST(the_best_ball_is_the_best_of_all_radii) {
  std::mt19937 random(0);
  for (int trial = 0; trial < 400; ++trial) {
    const auto criterion = iei::Criterion(trial % 2);
    const std::size_t cut = 2 + random() % 150, rows = 1 + random() % (trial % 3 ? 40 : 5000);
    std::vector<std::uint32_t> own(2 * cut), other(2 * cut);
    for (std::size_t i = 0; i < rows; ++i) ++own[random() % (cut + 1)];
    for (std::size_t i = 0; i < rows + 3; ++i) ++other[random() % cut + random() % cut];

    iei::Ball expected;
    double hits = own[0], false_hits = other[0];
    for (std::uint32_t radius = 1; radius < cut; ++radius) {
      const double d1 = (hits += own[radius]) / double(rows);
      const double beta = (false_hits += other[radius]) / double(rows + 3);
      const double value = iei::score(criterion, d1, beta);
      if (d1 < 0.5 || beta >= 0.5) continue;
      if (!expected.radius || value > expected.criterion + iei::tie) expected = {radius, value};
    }
    const iei::Ball ball =
        iei::best_ball(criterion, {{own.data(), cut}, rows}, {{other.data(), cut}, rows + 3});
    CHECK(ball.radius == expected.radius && ball.criterion == expected.criterion);
  }
}

TEST(a_sweep_does_not_depend_on_type_blocks_threads_or_budget) {
  const auto first = striped<std::uint8_t>(9000, 3), second = striped<std::uint8_t>(701, 5);
  const iei::Sweep expected = iei::sweep({first, second});
  CHECK(expected.best && expected.best->criterion > 0.2);

  const auto as_float = striped<float>(9000, 3);
  const auto as_double = striped<double>(9000, 3);
  const auto as_short = striped<std::uint16_t>(701, 5);
  const auto blocks = iei::ClassesInMemory::from_blocks(
      {{iei::Rows(as_float).block(0, 1001), iei::Rows(as_double).block(1001, 7999)}, {as_short}});
  const iei::Sweep found =
      iei::sweep(blocks, {.deltas = expected.deltas, .memory_budget = 800'000}, {.threads = 3});
  CHECK(found.surface == expected.surface);
  CHECK(found.best->radii == expected.best->radii);
}

TEST(held_out_rows_tell_a_pattern_from_itself) {
  const auto image = striped<std::uint8_t>(200, 3), other = striped<std::uint8_t>(100, 5);
  const iei::Rows top = iei::Rows(image).block(0, 100), bottom = iei::Rows(image).block(100, 100);
  CHECK(iei::separability({top, other}).separable);
  CHECK(!iei::separability({top, bottom}).separable);
}

TEST(a_sweep_names_a_bad_value) {
  auto spoiled = striped<float>(9, 3);
  spoiled(4, 200) = std::numeric_limits<float>::quiet_NaN();
  CHECK_REFUSED("class 1, row 4, column 200", iei::sweep({striped<float>(9, 5), spoiled}));
}

TEST(a_sweep_survives_running_out_of_memory) {
  const Matrix<double> dark(4, 8, 1), bright(4, 8, 9);
  const std::vector<iei::Rows> classes{dark, bright};
  const iei::SweepOptions options{{1, 2}, {0.5}};
  CHECK(check::survives_running_out([&] { iei::sweep(classes, options); }));
}
