#pragma once

#include "etalonic/ahp/assessment.hpp"

namespace etalonic::ahp {

/// Of the `count` reconciled judgments that stray furthest from the ratios of their weights, those
/// whose repair lowers the consistency ratio.
std::vector<Repair> find_repairs(const Matrix<double>& judgments, const Priorities& current,
                                 std::size_t count);

}  // namespace etalonic::ahp
