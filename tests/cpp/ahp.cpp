#include <random>

#include "check.hpp"
#include "etalonic/ahp/assessment.hpp"
#include "etalonic/ahp/synthesis.hpp"

using namespace etalonic;

namespace {

Matrix<double> random_stack(std::size_t count, std::size_t n, double noise) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> log_ratio(-noise, noise);
  Matrix<double> stack(count * n, n, 1);
  for (std::size_t first = 0; first < stack.rows(); first += n) {
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        stack(first + i, j) = std::exp(log_ratio(random));
        stack(first + j, i) = 1 / stack(first + i, j);
      }
    }
  }
  return stack;
}

}  // namespace

TEST(ahp_stacks_give_eigenvectors_however_inconsistent) {
  for (const std::size_t n : {1, 3, 7, 24, 27}) {
    for (const double noise : {1.0, 12.0}) {
      const std::size_t count = n < 10 ? 301 : 9;
      const Matrix<double> stack = random_stack(count, n, noise);
      Matrix<double> weights(count, n);
      std::vector<double> lambda_max(count), ratios(count);
      ahp::priorities(stack, {weights, lambda_max, ratios}, {}, {.threads = 2});
      for (std::size_t row = 0; row < stack.rows(); ++row) {
        double product = 0;
        for (std::size_t j = 0; j < n; ++j) product += stack(row, j) * weights(row / n, j);
        CHECK_NEAR(product / weights(row / n, row % n) / lambda_max[row / n], 1, 1e-10);
      }
    }
  }
}

TEST(ahp_completes_and_repairs_a_triangle_with_a_gap) {
  Matrix<double> judgments(5, 5, NAN);
  for (std::size_t i = 0; i < 5; ++i) {
    for (std::size_t j = i + 1; j < 5; ++j) judgments(i, j) = double(j + 1) / double(i + 1);
  }
  judgments(0, 1) = NAN;
  judgments(2, 4) = 0.2;
  const ahp::Assessment found = ahp::assess(judgments);
  CHECK(!found.consistent && found.redundancy == 5 && found.competence);
  CHECK(found.repairs.at(0).row == 2 && found.repairs[0].column == 4);
  CHECK_NEAR(found.repairs[0].suggestion, 5.0 / 3, 1e-9);
  CHECK_NEAR(found.completed(0, 1), 2, 1e-9);
}

TEST(ahp_joins_measured_values) {
  Matrix<double> alternatives(2, 2);
  const std::vector<double> yields{60, 40}, prices{4, 1}, criteria{1, 1};
  for (std::size_t j = 0; j < 2; ++j) {
    alternatives(0, j) = ahp::measured_weights(yields, true)[j];
    alternatives(1, j) = ahp::measured_weights(prices, false)[j];
  }
  CHECK_NEAR(ahp::synthesize(criteria, alternatives)[0], 0.4, 1e-15);
}

TEST(ahp_refuses_judgments_that_cannot_be_weighed) {
  CHECK_REFUSED("no chain", ahp::priorities(Matrix<double>(3, 3, NAN)));
  CHECK_REFUSED("against itself", ahp::priorities(Matrix<double>(3, 3, 2)));
  CHECK_REFUSED("square", ahp::priorities(Matrix<double>(4, 2, 1)));
  CHECK_REFUSED("from 1 to", ahp::priorities(Matrix<double>()));
}
