// The checks that refuse a file before it is read whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace etalonic::model {

inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 31;

void check_file_size(std::uintmax_t bytes);
/// Refuses what does not begin as a JSON object.
void check_file_start(std::string_view start);

}  // namespace etalonic::model
