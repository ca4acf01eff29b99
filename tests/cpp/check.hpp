// The few test macros that the C++ tests need. main.cpp runs each TEST at every tier.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "etalonic/error.hpp"

namespace check {

struct Test {
  const char* name;
  void (*run)();
};

inline std::vector<Test>& tests() {
  static std::vector<Test> registered;
  return registered;
}

inline void that(bool holds, const char* claim, const char* file, int line) {
  if (!holds) {
    throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + claim);
  }
}

template <class Call>
bool refused(std::string_view reason, Call call) {
  try {
    call();
  } catch (const etalonic::InputError& error) {
    return std::string_view(error.what()).find(reason) != std::string_view::npos;
  }
  return false;
}

}  // namespace check

#define TEST(name)                                       \
  static void name();                                    \
  [[maybe_unused]] static const bool name##_registered = \
      (check::tests().push_back({#name, name}), true);   \
  static void name()

#define CHECK(...) check::that(bool(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_NEAR(a, b, tolerance) CHECK(std::abs((a) - (b)) <= (tolerance))
/// The expression throws an InputError whose message contains `reason`.
#define CHECK_REFUSED(reason, ...) CHECK(check::refused(reason, [&] { (void)(__VA_ARGS__); }))
