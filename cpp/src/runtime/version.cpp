#include "etalonic/version.hpp"

namespace etalonic {

std::string_view version() noexcept { return ETALONIC_VERSION; }

}  // namespace etalonic
