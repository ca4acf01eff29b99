#pragma once

#include <vector>

#include "etalonic/iei/sweep.hpp"

namespace etalonic::iei {

/// Throws InputError for options that no data could make right.
void validate(const SweepOptions& options, const ClassSource& source);

std::vector<double> default_levels();

/// About 128 even steps up to the largest deviation from the centre, whole ones for integer data.
/// Where a few outliers, such as hot pixels, stretch that range, the even steps cover the bulk
/// and a short geometric tail covers the rest.
std::vector<double> default_deltas(const ClassSource& source,
                                   const std::vector<ColumnSummary>& summaries,
                                   ToleranceFields fields, const Execution& execution);

}  // namespace etalonic::iei
