#pragma once

#include <cstddef>

namespace check {

/// How often this thread has called operator new.
std::size_t allocations_so_far() noexcept;

template <class Call>
std::size_t allocations_in(Call call) {
  const std::size_t before = allocations_so_far();
  call();
  return allocations_so_far() - before;
}

}  // namespace check
