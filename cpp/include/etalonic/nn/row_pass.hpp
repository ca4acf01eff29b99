#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "etalonic/nn/architecture.hpp"

namespace etalonic::nn {

/// Runs one sample at a time through weights that the caller owns and may change between calls.
/// Only the constructor allocates. Spans must have the architecture's sizes; nothing is scaled.
class RowPass {
 public:
  explicit RowPass(Architecture architecture);

  const Architecture& architecture() const noexcept { return architecture_; }

  /// The outputs, valid until the next forward().
  std::span<const double> forward(std::span<const double> weights,
                                  std::span<const double> inputs) noexcept;

  /// The derivative by each weight of one output of the last forward(), before the output function.
  void jacobian(std::span<const double> weights, std::size_t output,
                std::span<double> derivatives) noexcept;

 private:
  struct Program;

  Architecture architecture_;
  std::shared_ptr<const Program> program_;
  std::vector<double> values_;
  std::vector<double> errors_;
};

}  // namespace etalonic::nn
