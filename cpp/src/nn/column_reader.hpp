#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "etalonic/nn/ensemble.hpp"
#include "simd/columns.hpp"
#include "simd/layers.hpp"

namespace etalonic::nn {

using Rows = std::span<const std::uint32_t>;

/// Scales the user's rows on their way into a network, so that no scaled copy is ever made.
class ColumnReader {
 public:
  explicit ColumnReader(const Scaling& scaling) {
    fill<float>(scaling);
    fill<double>(scaling);
  }

  template <class From, class To>
  void read_block(MatrixView<const From> table, Rows rows, To* block) const noexcept {
    simd::columns<From, To>().gather(table, rows, standardizer<From, To>(), block,
                                     simd::block_samples<To>);
  }

  template <class From, class To, class Wide = std::common_type_t<From, To>>
  simd::Standardizer<Wide> standardizer() const noexcept {
    const auto& arrays = std::get<Arrays<Wide>>(arrays_);
    return {arrays.offsets.data(), arrays.factors.data()};
  }

 private:
  template <class T>
  struct Arrays {
    AlignedVector<T> offsets, factors;
  };

  template <class T>
  void fill(const Scaling& scaling) {
    auto& [offsets, factors] = std::get<Arrays<T>>(arrays_);
    offsets.resize(simd::padded<T>(scaling.offsets.size()));
    factors.resize(offsets.size());
    for (std::size_t column = 0; column < scaling.offsets.size(); ++column) {
      offsets[column] = T(scaling.offsets[column]);
      factors[column] = T(1 / scaling.scales[column]);
    }
  }

  std::tuple<Arrays<float>, Arrays<double>> arrays_;
};

}  // namespace etalonic::nn
