#pragma once

#include <cstddef>
#include <functional>

namespace check {

/// How often this thread has called operator new.
std::size_t allocations_so_far() noexcept;

template <class Call>
std::size_t allocations_in(Call call) {
  const std::size_t before = allocations_so_far();
  call();
  return allocations_so_far() - before;
}

/// Makes each allocation of a one-thread call fail in turn. Is all else then freed exactly once?
bool survives_running_out(const std::function<void()>& call);

}  // namespace check
