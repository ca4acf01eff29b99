// A forest's trees, with what is worked out once to predict quickly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "etalonic/iei/forest.hpp"
#include "simd/tree_walk.hpp"

namespace etalonic::iei {

struct Forest::Compiled {
  struct Lookup {
    std::vector<std::uint32_t> codes;  ///< For each check; see simd::CheckCodes.
    std::vector<std::uint32_t> missing_masks;
    /// For each weight, its share of its leaf. Shares are multiples of 2^-36, so their sums are
    /// exact and a row's probabilities do not depend on the rows that come with it.
    std::vector<double> shares;
  };

  std::size_t features;
  std::size_t classes;
  std::vector<Tree> trees;
  std::vector<Lookup> lookups{};
  std::deque<std::vector<double>> limit_lists{};  ///< The columns point into these.
  std::vector<simd::LimitColumn> columns{};
  std::size_t masks = simd::no_rows + 1;

  struct Scratch;

  void add_column(std::size_t feature, std::vector<double> limits, std::size_t first_mask);
  template <class T>
  void add_row(const T* row, double* sums) const noexcept;
  template <class T>
  void add_block(MatrixView<const T> rows, const Scratch& scratch) const noexcept;
};

}  // namespace etalonic::iei
