#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "etalonic/error.hpp"
#include "model/value.hpp"

namespace etalonic::model {
namespace {

constexpr std::size_t max_depth = 32;
/// An empty object is 3 bytes of text but 40 of memory, so the file's size alone is a poor bound.
constexpr std::size_t max_parts = 10'000'000;

void count_part(std::size_t& parts) {
  require(++parts <= max_parts, "it has more than 10 million parts besides its lists' numbers");
}

/// Counts numbers, and now and then lets the caller cancel.
struct Pulse {
  const Execution& execution;
  std::size_t numbers = 0;

  void count() {
    if (++numbers % (1 << 16) == 0 && execution.progress) execution.progress(0);
  }
};

/// Receives the parser's events.
class Builder {
 public:
  explicit Builder(const Execution& execution) : pulse_{execution} {}

  Value take() { return std::move(std::get<Value::List>(open_.front().content).front()); }

  bool null() { throw InputError("it holds a null"); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool boolean(bool flag) { return add({flag}); }
  bool string(std::string& text) { return add({text}); }
  bool number_integer(std::int64_t number) { return add_number(double(number)); }
  bool number_unsigned(std::uint64_t number) { return add_number(double(number)); }
  bool number_float(double number, const std::string&) { return add_number(number); }
  bool start_object(std::size_t) { return open({Value::Object{}}); }
  bool start_array(std::size_t) { return open({Value::List{}}); }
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

  /// A list is of numbers once it holds one, and the names of non-finite numbers then count as
  /// such.
  bool add_number(double number) {
    pulse_.count();
    auto& parent = open_.back().content;
    if (open_.size() == 1 || std::holds_alternative<Value::Object>(parent)) return add({number});
    if (const auto* list = std::get_if<Value::List>(&parent)) {
      Value::Numbers earlier;
      for (const Value& item : *list) earlier.push_back(among_numbers(item));
      parent = std::move(earlier);
    }
    std::get<Value::Numbers>(parent).push_back(number);
    return true;
  }

  static double among_numbers(const Value& item) {
    const std::optional<double> number = as_non_finite(item);
    require(number.has_value(), "a list mixes numbers with other things");
    return *number;
  }

  bool add(Value value) {
    auto& parent = open_.back().content;
    if (auto* numbers = std::get_if<Value::Numbers>(&parent)) {
      numbers->push_back(among_numbers(value));
      return true;
    }
    count_part(parts_);
    if (auto* object = std::get_if<Value::Object>(&parent)) {
      object->back().value = std::move(value);
    } else {
      std::get<Value::List>(parent).push_back(std::move(value));
    }
    return true;
  }

  Pulse pulse_;
  std::vector<Value> open_{Value{Value::List{}}};
  std::size_t parts_ = 0;
};

struct Printer {
  Pulse pulse;
  std::string text{};
  std::size_t parts = 1;

  void operator()(const Value& value) {
    count_part(parts);
    std::visit(*this, value.content);
  }

  void operator()(bool flag) { text += flag ? "true" : "false"; }

  void operator()(double number) {
    pulse.count();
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

std::optional<double> as_non_finite(const Value& value) noexcept {
  using Limits = std::numeric_limits<double>;
  if (const std::string* name = value.as<std::string>()) {
    for (const double number : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()}) {
      if (*name == non_finite_name(number)) return number;
    }
  }
  return std::nullopt;
}

Value parse_json(std::string_view text, const Execution& execution) {
  Builder builder(execution);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
  return builder.take();
}

std::string print_json(const Value::Object& document, const Execution& execution) {
  Printer printer{{execution}};
  printer(document, ",\n");
  printer.text += '\n';
  return std::move(printer.text);
}

}  // namespace etalonic::model
