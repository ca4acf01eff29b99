#pragma once

#include <span>
#include <string>
#include <string_view>

#include "etalonic/error.hpp"

namespace etalonic {

/// The enumerator whose place among `names` is that of `wanted`. Otherwise throws InputError with
/// the option and its choices.
template <class Enum>
Enum named(std::span<const std::string_view> names, std::string_view wanted, const char* option) {
  std::string choices;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == wanted) return Enum(index);
    choices.append(index ? ", " : "").append(names[index]);
  }
  throw InputError(option + (" is '" + std::string(wanted)) + "'; choose from " + choices);
}

}  // namespace etalonic
