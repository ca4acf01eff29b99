#pragma once

#include <cstddef>
#include <vector>

#include "etalonic/iei/sweep.hpp"

namespace etalonic::iei {

inline constexpr std::size_t min_rows_to_check = 10;

struct Separability {
  bool separable = false;  ///< Whether accuracy exceeds chance by more than the margin.
  double accuracy = 0;     ///< The mean of by_class.
  double chance = 0;
  double margin = 0;             ///< Three standard errors.
  std::vector<double> by_class;  ///< The share of each class's held-out rows that was recognised.
  std::size_t rows = 0;
};

/// The criterion finds an optimum even in noise. This sweeps five times, each time without one
/// block of every class's rows, and recognises the rows that were left out.
Separability separability(const std::vector<Rows>& classes, const SweepOptions& options = {},
                          const Execution& execution = {});

}  // namespace etalonic::iei
