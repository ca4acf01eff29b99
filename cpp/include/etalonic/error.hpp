#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace etalonic {

/// Where in the input a fault lies. Indices count from 0; callers that know names add them.
struct Location {
  std::optional<std::size_t> item{};  ///< Which of several matrices: a class, a frame, an expert.
  std::optional<std::size_t> row{};
  std::optional<std::size_t> column{};
  const char* item_kind = "item";
};

/// The caller's data, options or file cannot be used.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(std::string reason, Location location = {});

  /// The message without its location.
  const std::string& reason() const noexcept { return reason_; }
  const Location& location() const noexcept { return location_; }

 private:
  std::string reason_;
  Location location_;
};

/// Throws InputError unless the condition holds.
inline void require(bool condition, const char* reason, Location location = {}) {
  if (!condition) throw InputError(reason, location);
}

}  // namespace etalonic
