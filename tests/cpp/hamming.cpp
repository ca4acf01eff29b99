#include "etalonic/iei/hamming.hpp"

#include <bit>
#include <random>

#include "check.hpp"

using namespace etalonic;

TEST(hamming_counts_differing_bits_on_any_number_of_threads) {
  std::mt19937 random(1);
  Matrix<std::uint8_t> a(400, 131), b(2500, 131);
  for (auto& byte : a.values()) byte = std::uint8_t(random());
  for (auto& byte : b.values()) byte = std::uint8_t(random());
  Matrix<std::int32_t> distances(a.rows(), b.rows());
  iei::hamming(a, b, distances, {.threads = 3});
  for (std::size_t i = 0; i < a.rows(); i += 133) {
    for (std::size_t j = 0; j < b.rows(); ++j) {
      int expected = 0;
      for (std::size_t k = 0; k < a.columns(); ++k) {
        expected += std::popcount(unsigned(a(i, k) ^ b(j, k)));
      }
      CHECK(distances(i, j) == expected);
    }
  }
}

TEST(a_throwing_progress_callback_cancels_the_call) {
  Matrix<std::uint8_t> rows(3000, 64);
  Matrix<std::int32_t> distances(3000, 3000);
  const Execution cancelling{1, [](double) { throw InputError("cancelled"); }};
  CHECK_REFUSED("cancelled", iei::hamming(rows, rows, distances, cancelling));
}
