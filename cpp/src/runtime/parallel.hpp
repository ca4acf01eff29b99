#pragma once

#include <cstddef>
#include <functional>

#include "etalonic/execution.hpp"

namespace etalonic {

class TaskQueue;

/// One piece of a parallel loop.
struct Task {
  std::size_t index;
  std::size_t worker;  ///< Below worker_count(), for choosing per-thread scratch memory.
  TaskQueue& queue;

  /// A task that can run for more than a tenth of a second calls this now and then, to report
  /// progress and to stop (by throwing) once the loop is cancelled.
  void checkpoint(double share_of_task_done = 0) const;
};

std::size_t worker_count(std::size_t tasks, const Execution& execution) noexcept;

/// Runs every task and joins its threads. If tasks throw, the lowest one's error is rethrown.
void parallel_for(std::size_t tasks, const Execution& execution,
                  const std::function<void(const Task&)>& run);

/// The same settings with only as many threads as work of this rough length pays for.
Execution sized_for(double nanoseconds, const Execution& execution);

constexpr std::size_t divide_up(std::size_t count, std::size_t step) noexcept {
  return (count + step - 1) / step;
}

constexpr std::size_t round_up(std::size_t count, std::size_t step) noexcept {
  return divide_up(count, step) * step;
}

}  // namespace etalonic
