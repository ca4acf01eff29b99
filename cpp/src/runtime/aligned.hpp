#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace etalonic {

/// The widest vector of any tier, and a cache line. Data padded to it suits every tier.
inline constexpr std::size_t max_vector_bytes = 64;

template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class Other>
  AlignedAllocator(const AlignedAllocator<Other>&) noexcept {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{max_vector_bytes}));
  }
  void deallocate(T* values, std::size_t) noexcept {
    ::operator delete(values, std::align_val_t{max_vector_bytes});
  }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace etalonic
