#include "model/writer.hpp"

#include <charconv>

namespace etalonic::model {

Writer& Writer::add(std::string_view key, Value value) {
  members_.push_back({std::string(key), std::move(value)});
  return *this;
}

Writer& Writer::text(std::string_view key, std::string_view text) {
  return add(key, {std::string(text)});
}

Writer& Writer::texts(std::string_view key, std::span<const std::string> texts) {
  Value::List list(texts.size());
  for (std::size_t i = 0; i < list.size(); ++i) list[i].content = texts[i];
  return add(key, {std::move(list)});
}

Writer& Writer::words(std::string_view key, std::span<const std::uint64_t> words) {
  std::vector<std::string> decimals;
  for (const std::uint64_t word : words) decimals.push_back(std::to_string(word));
  return texts(key, decimals);
}

Writer& Writer::object(std::string_view key, Writer object) { return add(key, object.take()); }

Writer& Writer::objects(std::string_view key, std::vector<Writer> objects) {
  Value::List list;
  for (Writer& object : objects) list.push_back(object.take());
  return add(key, {std::move(list)});
}

double Writer::shortest(float number) noexcept {
  char digits[32];
  double widened = number;
  std::from_chars(digits, std::to_chars(digits, std::end(digits), number).ptr, widened);
  // Rounding twice, to double and then to float, lands on a neighbour for 7.038531e-26.
  return float(widened) == number ? widened : double(number);
}

}  // namespace etalonic::model
