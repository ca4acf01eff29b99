#include "etalonic/nn/row_pass.hpp"

#include <algorithm>
#include <utility>

#include "simd/network_row.hpp"

namespace etalonic::nn {

struct RowPass::Program : simd::RowProgram<double> {};

RowPass::RowPass(Architecture architecture)
    : architecture_(std::move(architecture)),
      program_(
          std::make_shared<Program>(Program{simd::network_row<double>().program(architecture_)})),
      values_(simd::row_value_count<double>(architecture_)),
      errors_(values_.size()) {}

std::span<const double> RowPass::forward(std::span<const double> weights,
                                         std::span<const double> inputs) noexcept {
  std::ranges::copy(inputs, values_.begin());
  return {program_->run(weights.data(), values_.data()), architecture_.outputs()};
}

void RowPass::jacobian(std::span<const double> weights, std::size_t output,
                       std::span<double> derivatives) noexcept {
  simd::network_row<double>().jacobian(architecture_, weights.data(), values_.data(), output,
                                       errors_.data(), derivatives.data());
}

}  // namespace etalonic::nn
