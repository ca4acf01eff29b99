#include <iostream>

#include "check.hpp"
#include "etalonic/tier.hpp"

/// Runs the tests whose names contain the first argument, or all of them.
int main(int count, char** arguments) {
  const std::string_view wanted = count > 1 ? arguments[1] : "";
  int passed = 0, failed = 0;
  for (const etalonic::Tier tier : etalonic::supported_tiers()) {
    etalonic::use_tier(name(tier));
    for (const check::Test& test : check::tests()) {
      if (std::string_view(test.name).find(wanted) == std::string_view::npos) continue;
      try {
        test.run();
        ++passed;
      } catch (const std::exception& error) {
        std::cout << test.name << " (" << name(tier) << "): " << error.what() << '\n';
        ++failed;
      }
    }
  }
  std::cout << passed << " passed, " << failed << " failed\n";
  return failed > 0 || passed == 0;
}
