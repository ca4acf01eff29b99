#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "etalonic/error.hpp"
#include "model/value.hpp"

namespace etalonic::model {
namespace {

constexpr std::size_t max_depth = 32;

/// Receives the parser's events.
class Builder {
 public:
  Value take() { return std::move(std::get<Value::List>(open_.front().content).front()); }

  bool null() { throw InputError("it holds a null"); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool boolean(bool flag) { return add({flag}); }
  bool string(std::string& text) { return add({text}); }
  bool number_integer(std::int64_t number) { return add_number(double(number)); }
  bool number_unsigned(std::uint64_t number) { return add_number(double(number)); }
  bool number_float(double number, const std::string&) { return add_number(number); }
  bool start_object(std::size_t) { return open({Value::Object{}}); }
  bool start_array(std::size_t) { return open({Value::Numbers{}}); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    std::get<Value::Object>(open_.back().content).push_back({name, {}});
    return true;
  }

  bool parse_error(std::size_t byte, const std::string&, const nlohmann::json::exception&) {
    throw InputError("its JSON is broken or cut short at byte " + std::to_string(byte));
  }

 private:
  bool open(Value container) {
    require(open_.size() <= max_depth, "its JSON is nested too deeply");
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    Value finished = std::move(open_.back());
    open_.pop_back();
    return add(std::move(finished));
  }

  bool add_number(double number) {
    auto* numbers = std::get_if<Value::Numbers>(&open_.back().content);
    if (!numbers) return add({number});
    numbers->push_back(number);
    return true;
  }

  bool add(Value value) {
    auto& parent = open_.back().content;
    if (auto* object = std::get_if<Value::Object>(&parent)) {
      object->back().value = std::move(value);
      return true;
    }
    if (const auto* numbers = std::get_if<Value::Numbers>(&parent)) {
      Value::List mixed(numbers->size());
      for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i].content = (*numbers)[i];
      parent = std::move(mixed);
    }
    std::get<Value::List>(parent).push_back(std::move(value));
    return true;
  }

  std::vector<Value> open_{Value{Value::List{}}};
};

struct Printer {
  std::string text;

  void operator()(const Value& value) { std::visit(*this, value.content); }
  void operator()(bool flag) { text += flag ? "true" : "false"; }

  void operator()(double number) {
    if (!std::isfinite(number)) return (*this)(std::string(non_finite_name(number)));
    char digits[32];
    text.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
    if (number == 0 && std::signbit(number)) text += ".0";  // "-0" would be read as an integer
  }

  void operator()(const std::string& words) {
    try {
      text += nlohmann::json(words).dump();
    } catch (const nlohmann::json::type_error&) {
      throw InputError("a name in the model is not UTF-8 text");
    }
  }

  void operator()(const Member& member) {
    (*this)(member.key);
    text += ':';
    (*this)(member.value);
  }

  template <class Item>
  void operator()(const std::vector<Item>& items, const char* separator = ",") {
    constexpr bool object = std::is_same_v<Item, Member>;
    text += object ? '{' : '[';
    for (const Item& item : items) {
      if (&item != items.data()) text += separator;
      (*this)(item);
    }
    text += object ? '}' : ']';
  }
};

}  // namespace

Value parse_json(std::string_view text) {
  Builder builder;
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
  return builder.take();
}

std::string print_json(const Value::Object& document) {
  Printer printer;
  printer(document, ",\n");
  printer.text += '\n';
  return std::move(printer.text);
}

}  // namespace etalonic::model
