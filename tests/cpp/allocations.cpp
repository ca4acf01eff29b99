// Replaces operator new for the whole test program, to count its calls and make them fail.
#include "allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

#include "check.hpp"

namespace {

thread_local std::size_t allocations = 0, releases = 0, failing = 0;

void* allocate(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) noexcept {
  if (++allocations == failing) return nullptr;
  void* memory = nullptr;
  return posix_memalign(&memory, std::max(alignment, sizeof(void*)), bytes) == 0 ? memory : nullptr;
}

void release(void* memory) noexcept {
  releases += memory != nullptr;
  std::free(memory);
}

void* or_throw(void* memory) { return memory ? memory : throw std::bad_alloc(); }

}  // namespace

std::size_t check::allocations_so_far() noexcept { return allocations; }

bool check::survives_running_out(const std::function<void()>& call) {
  const std::size_t count = allocations_in(call);
  for (std::size_t nth = 1; nth <= count; ++nth) {
    const std::size_t held = allocations - releases;
    failing = allocations + nth;
    try {
      call();
    } catch (const std::bad_alloc&) {
    }
    const bool failed = allocations >= std::exchange(failing, 0);
    if (allocations - releases != held + failed) return false;
  }
  return true;
}

void* operator new(std::size_t bytes) { return or_throw(allocate(bytes)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return or_throw(allocate(bytes, std::size_t(alignment)));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }

TEST(allocations_are_counted) {
  static std::vector<int> kept;
  CHECK(check::allocations_in([] { kept = std::vector<int>(10); }) == 1);
}
