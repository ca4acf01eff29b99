#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "etalonic/matrix.hpp"
#include "model/value.hpp"

namespace etalonic::model {

/// What a number may be besides finite. An integer must always be whole and fit its type.
enum class Allow { finite, infinite, missing };  // `missing` admits NaN and infinities

/// Checked access to one JSON object of a model file. A fault throws InputError with its place.
/// No method allocates more than the file holds, whatever count it is asked for.
class Reader {
 public:
  static constexpr std::size_t any_count = std::numeric_limits<std::size_t>::max();
  /// The most inputs, features, outputs or units. Products of two cannot overflow.
  static constexpr std::size_t max_size = std::size_t{1} << 24;

  /// The value must outlive the reader.
  Reader(const Value& object, std::string place);

  bool has(std::string_view key) const noexcept;

  template <class T = double>
  T number(std::string_view key, Allow allow = Allow::finite) const {
    return checked<T>(key, as_number(key, at(key)), allow);
  }

  template <class T = double>
  std::vector<T> numbers(std::string_view key, std::size_t count = any_count,
                         Allow allow = Allow::finite) const {
    Value::Numbers spare;
    const std::span<const double> stored = as_numbers(key, count, spare);
    std::vector<T> list(stored.size());
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = checked<T>(key, stored[i], allow);
    return list;
  }

  template <class T = double>
  Matrix<T> matrix(std::string_view key, std::size_t rows, std::size_t columns,
                   Allow allow = Allow::finite) const {
    check(columns == 0 || rows < any_count / columns, key, "is too large");
    const std::vector<T> flat = numbers<T>(key, rows * columns, allow);
    Matrix<T> result(rows, columns);
    for (std::size_t i = 0; i < flat.size(); ++i) result.data()[i] = flat[i];
    return result;
  }

  /// A whole number from `least` to `most`. Allocate by it only once a list of that size is read.
  std::size_t size(std::string_view key, std::size_t least = 1, std::size_t most = max_size) const;

  /// Whole numbers from 0 to just below `end`.
  template <class T = std::size_t>
  std::vector<T> indices(std::string_view key, std::size_t count, std::size_t end) const {
    std::vector<T> list = numbers<T>(key, count);
    for (const T index : list) check(std::size_t(index) < end, key, "holds an index out of range");
    return list;
  }

  bool flag(std::string_view key) const;
  const std::string& text(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key, std::size_t count = any_count) const;
  std::vector<std::uint64_t> words(std::string_view key, std::size_t count = any_count) const;

  template <class Enum>
  Enum choice(std::string_view key, std::span<const std::string_view> names) const {
    return Enum(position(key, names));
  }

  Reader object(std::string_view key) const;
  std::vector<Reader> objects(std::string_view key, std::size_t count = any_count) const;
  const Value& at(std::string_view key) const;
  const Value::Object& members() const noexcept { return *members_; }

  /// For checks of your own. The message is "PLACE.KEY FAULT".
  void check(bool holds, std::string_view key, std::string_view fault) const {
    if (!holds) fail(key, fault);
  }
  [[noreturn]] void fail(std::string_view key, std::string_view fault) const;

 private:
  template <class T>
  T checked(std::string_view key, double number, Allow allow) const {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
      const bool fits = number >= double(Limits::min()) && number < double(Limits::max()) + 1;
      check(fits && double(T(number)) == number, key, "must be whole and in range");
    } else if (!(T(number) >= Limits::lowest() && T(number) <= Limits::max())) {
      check(number == number ? allow != Allow::finite : allow == Allow::missing, key,
            "holds a number that is not finite");
    }
    return T(number);
  }

  std::string place_of(std::string_view key) const;
  double as_number(std::string_view key, const Value& value) const;
  std::span<const double> as_numbers(std::string_view key, std::size_t count,
                                     Value::Numbers& spare) const;
  std::span<const Value> as_list(std::string_view key, std::size_t count) const;
  void check_count(std::string_view key, std::size_t found, std::size_t count) const;
  std::size_t position(std::string_view key, std::span<const std::string_view> names) const;

  const Value::Object* members_;
  std::string place_;
};

}  // namespace etalonic::model
