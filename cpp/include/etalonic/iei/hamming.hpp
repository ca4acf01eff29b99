#pragma once

#include <cstdint>

#include "etalonic/execution.hpp"
#include "etalonic/matrix.hpp"

namespace etalonic::iei {

/// Writes the Hamming distance between each packed row of `a` and each packed row of `b`.
void hamming(MatrixView<const std::uint8_t> a, MatrixView<const std::uint8_t> b,
             MatrixView<std::int32_t> distances, const Execution& execution = {});

}  // namespace etalonic::iei
