// The checks that refuse a file before it is read whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace etalonic::model {

inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 31;
/// A model names its format within this many bytes of its start.
inline constexpr std::size_t file_start_bytes = 4096;

void check_file_size(std::uintmax_t bytes);
void check_file_start(std::string_view start);

}  // namespace etalonic::model
