#pragma once

#include <string_view>

namespace etalonic {

std::string_view version() noexcept;

}  // namespace etalonic
