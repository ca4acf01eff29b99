#pragma once

#include <cstddef>
#include <vector>

#include "etalonic/nn/ensemble.hpp"

namespace etalonic::fuzzy {

/// Takagi and Hayashi's rules: the output is the sum of each rule's conclusion times its
/// membership. Immutable and cheap to copy.
class Mixture {
 public:
  static constexpr std::size_t block_rows = 256;

  /// `memberships` has a softmax output for each conclusion. All take the same inputs.
  Mixture(nn::Ensemble memberships, std::vector<nn::Ensemble> conclusions);

  const nn::Ensemble& memberships() const noexcept { return memberships_; }
  const std::vector<nn::Ensemble>& conclusions() const noexcept { return conclusions_; }
  std::size_t inputs() const noexcept { return memberships_.inputs(); }
  std::size_t outputs() const noexcept { return conclusions_.front().outputs(); }

  /// The memory that predict() works in, aligned for doubles.
  std::size_t scratch_bytes() const noexcept;

  /// Writes a row of outputs for each row of inputs, without allocating or checking shapes.
  void predict(MatrixView<const float> rows, MatrixView<float> outputs,
               std::byte* scratch) const noexcept;
  void predict(MatrixView<const double> rows, MatrixView<double> outputs,
               std::byte* scratch) const noexcept;

 private:
  nn::Ensemble memberships_;
  std::vector<nn::Ensemble> conclusions_;
};

/// The columns that these networks give any weight to.
std::vector<std::size_t> inputs_used(const nn::Ensemble& ensemble);

}  // namespace etalonic::fuzzy
