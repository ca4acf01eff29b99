#include "model/reader.hpp"

#include <algorithm>
#include <charconv>

#include "etalonic/error.hpp"

namespace etalonic::model {

Reader::Reader(const Value& object, std::string place)
    : members_(object.as<Value::Object>()), place_(std::move(place)) {
  if (!members_) throw InputError(place_ + " must be an object");
}

std::string Reader::place_of(std::string_view key) const {
  return place_ + (place_.empty() ? "" : ".") + std::string(key);
}

void Reader::fail(std::string_view key, std::string_view fault) const {
  throw InputError(place_of(key).append(" ").append(fault));
}

bool Reader::has(std::string_view key) const noexcept {
  return std::ranges::find(*members_, key, &Member::key) != members_->end();
}

const Value& Reader::at(std::string_view key) const {
  const auto member = std::ranges::find(*members_, key, &Member::key);
  check(member != members_->end(), key, "is missing");
  return member->value;
}

double Reader::as_number(std::string_view key, const Value& value) const {
  if (const double* number = value.as<double>()) return *number;
  const std::optional<double> named = as_non_finite(value);
  check(named.has_value(), key, "must be numeric");
  return *named;
}

void Reader::check_count(std::string_view key, std::size_t found, std::size_t count) const {
  if (count == any_count || found == count) return;
  fail(key, "has " + std::to_string(found) + " entries instead of " + std::to_string(count));
}

std::span<const Value> Reader::as_list(std::string_view key, std::size_t count) const {
  const Value& value = at(key);
  std::span<const Value> items;
  if (const auto* list = value.as<Value::List>()) {
    items = *list;
  } else {
    const auto* numbers = value.as<Value::Numbers>();
    check(numbers && numbers->empty(), key, numbers ? "must not hold numbers" : "must be a list");
  }
  check_count(key, items.size(), count);
  return items;
}

std::span<const double> Reader::as_numbers(std::string_view key, std::size_t count,
                                           Value::Numbers& spare) const {
  if (const auto* numbers = at(key).as<Value::Numbers>()) {
    check_count(key, numbers->size(), count);
    return *numbers;
  }
  for (const Value& item : as_list(key, count)) spare.push_back(as_number(key, item));
  return spare;
}

std::size_t Reader::size(std::string_view key, std::size_t least, std::size_t most) const {
  const auto found = number<std::size_t>(key);
  if (found < least || found > most) {
    fail(key, "must be from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return found;
}

bool Reader::flag(std::string_view key) const {
  const bool* found = at(key).as<bool>();
  check(found, key, "must be true or false");
  return *found;
}

const std::string& Reader::text(std::string_view key) const {
  const std::string* found = at(key).as<std::string>();
  check(found, key, "must be text");
  return *found;
}

std::vector<std::string> Reader::texts(std::string_view key, std::size_t count) const {
  std::vector<std::string> list;
  for (const Value& item : as_list(key, count)) {
    check(item.as<std::string>(), key, "must hold texts");
    list.push_back(*item.as<std::string>());
  }
  return list;
}

std::vector<std::uint64_t> Reader::words(std::string_view key, std::size_t count) const {
  std::vector<std::uint64_t> list;
  for (const std::string& decimal : texts(key, count)) {
    const char* end = decimal.data() + decimal.size();
    const auto [stop, error] = std::from_chars(decimal.data(), end, list.emplace_back());
    check(stop == end && error == std::errc{}, key, "must hold 64-bit words in decimal");
  }
  return list;
}

std::size_t Reader::position(std::string_view key, std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text(key));
  if (found == names.end()) fail(key, "is '" + text(key).substr(0, 40) + "', which is not known");
  return std::size_t(found - names.begin());
}

Reader Reader::object(std::string_view key) const { return {at(key), place_of(key)}; }

std::vector<Reader> Reader::objects(std::string_view key, std::size_t count) const {
  std::vector<Reader> list;
  for (const Value& item : as_list(key, count)) {
    list.emplace_back(item, place_of(key) + "[" + std::to_string(list.size()) + "]");
  }
  return list;
}

}  // namespace etalonic::model
