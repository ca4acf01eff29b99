#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "etalonic/matrix.hpp"
#include "model/value.hpp"

namespace etalonic::model {

/// Builds one JSON object of a model file. Each method has a namesake in Reader.
class Writer {
 public:
  /// A float, a double or an integer below 2^53. It is read back with every bit.
  template <class T>
  Writer& number(std::string_view key, T number) {
    return add(key, {stored(number)});
  }

  /// Any range of such numbers.
  template <class Numbers>
  Writer& numbers(std::string_view key, const Numbers& numbers) {
    Value::Numbers list;
    list.reserve(std::size(numbers));
    for (const auto number : numbers) list.push_back(stored(number));
    return add(key, {std::move(list)});
  }

  /// One flat list, row after row. The shape is not written.
  template <class T>
  Writer& matrix(std::string_view key, const Matrix<T>& matrix) {
    return numbers(key, matrix.values());
  }

  Writer& flag(std::string_view key, bool flag) { return add(key, {flag}); }
  Writer& text(std::string_view key, std::string_view text);
  Writer& texts(std::string_view key, std::span<const std::string> texts);
  /// Whole 64-bit words, such as a random state, which JSON's numbers would round.
  Writer& words(std::string_view key, std::span<const std::uint64_t> words);

  /// An enumerator, as its entry in `names`.
  template <class Enum>
  Writer& choice(std::string_view key, Enum chosen, std::span<const std::string_view> names) {
    return text(key, names[std::size_t(chosen)]);
  }

  Writer& object(std::string_view key, Writer object);
  Writer& objects(std::string_view key, std::vector<Writer> objects);
  Writer& add(std::string_view key, Value value);

  const Value::Object& members() const noexcept { return members_; }
  Value take() noexcept { return {std::move(members_)}; }

 private:
  /// The double with the fewest digits that still rounds to this float.
  static double shortest(float number) noexcept;

  template <class T>
  static double stored(T number) noexcept {
    if constexpr (std::is_same_v<T, float>) return shortest(number);
    return double(number);
  }

  Value::Object members_;
};

}  // namespace etalonic::model
