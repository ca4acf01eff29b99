// How far an expert's judgments can be trusted, and which of them to look at again.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "etalonic/ahp/priorities.hpp"

namespace etalonic::ahp {

/// A judgment at odds with the others.
struct Repair {
  std::size_t row = 0, column = 0;  ///< The row comes before the column.
  double judgment = 0;
  double suggestion = 0;         ///< What the other judgments imply for this pair.
  double consistency_ratio = 0;  ///< After this repair alone.
};

/// The expert as a measuring instrument.
struct Competence {
  double gradations = 0;             ///< How many levels the judgments tell apart.
  double relative_error = 0;         ///< Of a weight, as a root mean square.
  double accuracy_class = 0;         ///< In percent of the total weight; infinite past class 40.
  std::vector<double> lower, upper;  ///< The 95% interval of each weight.
  bool discriminating = false;       ///< There are at least three gradations.
};

struct Assessment {
  Priorities priorities;
  Matrix<double> completed;  ///< The judgments with the unanswered pairs filled in.
  /// Answered pairs beyond those that connect the items: the degrees of freedom of the errors.
  std::size_t redundancy = 0;
  double geometric_index = 0;     ///< The variance of the judgments' logarithmic errors.
  Matrix<double> log_covariance;  ///< Of the logarithms of the weights.
  bool consistent = false;
  std::vector<Repair> repairs;           ///< The worst judgment first.
  std::optional<Competence> competence;  ///< Absent without redundancy.
};

/// Priorities with their diagnosis, and repairs for at most `repairs` judgments.
Assessment assess(MatrixView<const double> judgments, const Options& options = {},
                  std::size_t repairs = 3);

}  // namespace etalonic::ahp
