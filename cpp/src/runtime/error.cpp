#include "etalonic/error.hpp"

#include <utility>

namespace etalonic {
namespace {

std::string with_location(const std::string& reason, const Location& location) {
  std::string place;
  const auto add = [&](const char* kind, std::optional<std::size_t> index) {
    if (!index) return;
    if (!place.empty()) place += ", ";
    place.append(kind).append(" ").append(std::to_string(*index));
  };
  add(location.item_kind, location.item);
  add("row", location.row);
  add("column", location.column);
  return place.empty() ? reason : place + ": " + reason;
}

}  // namespace

InputError::InputError(std::string reason, Location location)
    : std::invalid_argument(with_location(reason, location)),
      reason_(std::move(reason)),
      location_(location) {}

}  // namespace etalonic
