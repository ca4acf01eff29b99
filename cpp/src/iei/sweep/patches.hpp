#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "etalonic/error.hpp"
#include "etalonic/iei/rows.hpp"
#include "simd/patch.hpp"

namespace etalonic::iei {

/// Hands small pieces of a block to the kernels: in place where they can read it, otherwise as a
/// copy in a type that holds the same values (as doubles do, for 64-bit integers).
class PatchReader {
 public:
  /// Calls `use` with a simd::Patch of one of the kernels' types.
  template <class Use>
  void read(const Rows& piece, Use&& use) {
    using enum Rows::Kind;
    const auto is = [&](Rows::Kind kind, std::size_t bytes) {
      return piece.kind == kind && piece.value_bytes == bytes;
    };
    if (is(unsigned_integer, 1)) return use(as<std::uint8_t, std::uint8_t>(piece));
    if (is(unsigned_integer, 2)) return use(as<std::uint16_t, std::uint16_t>(piece));
    if (is(floating, 4)) return use(as<float, float>(piece));
    if (is(floating, 8)) return use(as<double, double>(piece));
    if (is(signed_integer, 1)) return use(as<float, std::int8_t>(piece));
    if (is(signed_integer, 2)) return use(as<float, std::int16_t>(piece));
    if (is(signed_integer, 4)) return use(as<double, std::int32_t>(piece));
    if (is(signed_integer, 8)) return use(as<double, std::int64_t>(piece));
    if (is(unsigned_integer, 4)) return use(as<double, std::uint32_t>(piece));
    if (is(unsigned_integer, 8)) return use(as<double, std::uint64_t>(piece));
    throw InputError("values must be integers of up to 64 bits, float32 or float64");
  }

 private:
  template <class T, class Stored>
  simd::Patch<T> as(const Rows& piece) {
    constexpr std::ptrdiff_t size = sizeof(Stored);
    const bool adjacent = piece.column_stride == size;
    const bool aligned = (std::intptr_t(piece.data) | piece.row_stride) % size == 0;
    if (std::is_same_v<T, Stored> && adjacent && aligned) {
      return {reinterpret_cast<const T*>(piece.data), piece.rows, piece.columns,
              piece.row_stride / size};
    }
    auto& copy = std::get<Buffer<T>>(copies_);
    copy.resize(std::max(copy.size(), piece.rows * piece.columns));
    for (std::size_t row = 0; row < piece.rows; ++row) {
      T* to = copy.data() + row * piece.columns;
      // With the stride known, the compiler converts whole vectors.
      adjacent ? gather<T, Stored>(piece.at(row, 0), size, piece.columns, to)
               : gather<T, Stored>(piece.at(row, 0), piece.column_stride, piece.columns, to);
    }
    return {copy.data(), piece.rows, piece.columns, std::ptrdiff_t(piece.columns)};
  }

  template <class T, class Stored>
  static void gather(const std::byte* from, std::ptrdiff_t stride, std::size_t count, T* to) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      Stored value;
      std::memcpy(&value, from + std::ptrdiff_t(i) * stride, sizeof value);
      to[i] = T(value);
    }
  }

  template <class T>
  using Buffer = std::vector<T>;
  simd::PerValueType<Buffer> copies_;
};

/// Asks for a piece that will be read soon: stripes jump too far for the hardware to guess.
inline void prefetch(const Rows& piece) noexcept {
  if (piece.column_stride != std::ptrdiff_t(piece.value_bytes)) return;
  for (std::size_t row = 0; row < piece.rows; ++row) {
    const std::size_t bytes = piece.columns * piece.value_bytes;
    for (std::size_t i = 0; i < bytes; i += 64) __builtin_prefetch(piece.at(row, 0) + i, 0, 2);
    __builtin_prefetch(piece.at(row, 0) + bytes - 1, 0, 2);
  }
}

}  // namespace etalonic::iei
