#pragma once

#include <cstddef>
#include <functional>

namespace etalonic {

/// How a long call runs. Results never depend on it.
struct Execution {
  /// The most threads to use. They are joined before the call returns.
  std::size_t threads = 1;
  /// Called often, on the calling thread, with the share of work done. Throw from it to cancel.
  std::function<void(double)> progress{};

  /// The same settings for a step that spans [from, to] of the whole. It refers to this object.
  Execution part(double from, double to) const;
};

/// The processors that this process may run on, capped by OMP_NUM_THREADS.
std::size_t available_threads();

}  // namespace etalonic
