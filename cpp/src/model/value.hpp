// A JSON document in memory. Lists of numbers, the bulk of a model, take 8 bytes a number.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "etalonic/execution.hpp"

namespace etalonic::model {

struct Member;

struct Value {
  using Numbers = std::vector<double>;
  using List = std::vector<Value>;
  using Object = std::vector<Member>;

  std::variant<Object, bool, double, std::string, Numbers, List> content;

  template <class T>
  const T* as() const noexcept {
    return std::get_if<T>(&content);
  }
};

struct Member {
  std::string key;
  Value value;
};

/// Throws InputError unless the text is JSON within the limits in docs/model-file.md.
Value parse_json(std::string_view text, const Execution& execution);

/// Numbers keep every bit. Those that JSON lacks become the texts "inf", "-inf" and "nan".
std::string print_json(const Value::Object& document, const Execution& execution);

/// Sixteen hexadecimal digits that depend on the content, but not on spacing or the order of keys.
std::string checksum(const Value::Object& document);

/// The number, if the value is one of those three texts.
std::optional<double> as_non_finite(const Value& value) noexcept;

inline const char* non_finite_name(double number) noexcept {
  return number > 0 ? "inf" : number < 0 ? "-inf" : "nan";
}

}  // namespace etalonic::model
