#include <span>

#include "ahp/judgments.hpp"

namespace etalonic::ahp {
namespace {

// Each table starts at three items.
constexpr double alonso_lamata[]{0.5247, 0.8816, 1.1086, 1.2479, 1.3417, 1.4057, 1.4499,
                                 1.4854, 1.514,  1.5365, 1.5551, 1.5713, 1.5838};
constexpr double saaty1980[]{0.58, 0.9,  1.12, 1.24, 1.32, 1.41, 1.45,
                             1.49, 1.51, 1.48, 1.56, 1.57, 1.59};
constexpr double saaty2005[]{0.52, 0.89, 1.11, 1.25, 1.35, 1.4, 1.45,
                             1.49, 1.52, 1.54, 1.56, 1.58, 1.59};
constexpr double donegan_dodd[]{0.4914, 0.8286, 1.0591, 1.1797, 1.2519, 1.3171,
                                1.3733, 1.4055, 1.4213, 1.4497, 1.4643, 1.4822,
                                1.4969, 1.5078, 1.5153, 1.5262, 1.5313, 1.5371};
constexpr std::span<const double> tables[]{alonso_lamata, saaty1980, saaty2005, donegan_dodd};

bool lists(RandomIndex table, std::size_t items) noexcept {
  return items < tables[std::size_t(table)].size() + 3;
}

}  // namespace

RandomIndex covering(RandomIndex table, std::size_t items) noexcept {
  return lists(table, items) ? table : RandomIndex::alonso_lamata;
}

double consistency_ratio(double lambda_max, std::size_t items, std::size_t unanswered,
                         RandomIndex table) noexcept {
  const double n = double(items), redundant = (n - 1) * (n - 2) / 2;
  if (double(unanswered) >= redundant) return 0;
  const double random_index =
      lists(table, items) ? tables[std::size_t(table)][items - 3] : (1.7699 * n - 4.3513) / (n - 1);
  const double excess = lambda_max - n > 1e-12 * n ? lambda_max - n : 0;  // less is rounding
  return excess / ((n - 1) * random_index * (1 - double(unanswered) / redundant));
}

}  // namespace etalonic::ahp
