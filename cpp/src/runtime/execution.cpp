#include "etalonic/execution.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace etalonic {

Execution Execution::part(double from, double to) const {
  if (!progress) return *this;
  return {threads, [this, from, to](double done) { progress(from + (to - from) * done); }};
}

std::size_t available_threads() {
  long threads = 0;
#ifdef __linux__
  if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) threads = CPU_COUNT(&mask);
#endif
  if (threads == 0) threads = std::max(1U, std::thread::hardware_concurrency());
  if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
    if (const long cap = std::strtol(setting, nullptr, 10); cap > 0) {
      threads = std::min(threads, cap);
    }
  }
  return static_cast<std::size_t>(threads);
}

}  // namespace etalonic
