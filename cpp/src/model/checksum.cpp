// Part of the file format, as docs/model-file.md defines it: it can never change.
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include "model/value.hpp"

namespace etalonic::model {
namespace {

/// One-to-one in each argument, so a change to any single word always shows.
std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  const std::uint64_t product = (state ^ word) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 32);
}

struct Digest {
  std::uint64_t operator()(const Value& value) const { return std::visit(*this, value.content); }
  std::uint64_t operator()(bool flag) const { return mix(1, flag ? 2 : 3); }

  std::uint64_t operator()(double number) const {
    if (!std::isfinite(number)) return (*this)(std::string(non_finite_name(number)));
    return mix(2, std::bit_cast<std::uint64_t>(number));
  }

  std::uint64_t operator()(const std::string& text) const {
    std::uint64_t state = 3;
    for (const unsigned char byte : text) state = mix(state, byte);
    return state;
  }

  template <class Item>
  std::uint64_t operator()(const std::vector<Item>& items) const {
    std::uint64_t state = 4;
    for (const Item& item : items) state = mix(state, (*this)(item));
    return state;
  }

  std::uint64_t operator()(const Value::Object& members) const {
    std::uint64_t sum = 5;
    for (const auto& [key, value] : members) sum += mix(mix(5, (*this)(key)), (*this)(value));
    return sum;
  }
};

}  // namespace

std::string checksum(const Value::Object& document) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, Digest{}(document));
  return digits;
}

}  // namespace etalonic::model
