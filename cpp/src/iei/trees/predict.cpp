#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>

#include "etalonic/error.hpp"
#include "iei/trees/compiled.hpp"
#include "runtime/aligned.hpp"

namespace etalonic::iei {

using simd::RowMask;

struct Forest::Compiled::Scratch {
  static std::size_t digits(const Compiled& forest) { return std::bit_width(forest.trees.size()); }

  static std::size_t bytes(const Compiled& forest) {
    return sizeof(simd::Visits) + sizeof(double) * block_rows * forest.classes +
           sizeof(RowMask) * (forest.masks + forest.classes * (1 + digits(forest)));
  }

  Scratch(const Compiled& forest, std::byte* memory)
      : visits(*reinterpret_cast<simd::Visits*>(memory)),
        masks(reinterpret_cast<RowMask*>(&visits + 1)),
        votes(masks + forest.masks),
        counters(votes + forest.classes),
        sums(reinterpret_cast<double*>(counters + forest.classes * digits(forest))) {}

  simd::Visits& visits;
  RowMask* masks;
  RowMask*
      votes;  ///< For each class, the rows that one tree sent to its leaves of that class alone.
  RowMask* counters;
  double* sums;  ///< Of the shares, for each row and class.
};

namespace {

void add_leaf(const Tree& tree, const Tree::Node& leaf, const double* shares, double* sums) {
  for (std::size_t i = leaf.first; i < leaf.first + leaf.count; ++i) {
    sums[tree.weights[i].label] += shares[i];
  }
}

}  // namespace

template <class T>
void Forest::Compiled::add_row(const T* row, double* sums) const noexcept {
  // Several trees take a step in turn, so that one's next checks load while another's are read.
  constexpr std::size_t together = 8;
  for (std::size_t first = 0; first < trees.size(); first += together) {
    struct {
      std::size_t tree;
      const Tree::Node* node;
    } places[together];
    std::size_t walking = std::min(together, trees.size() - first);
    for (std::size_t i = 0; i < walking; ++i) {
      places[i] = {first + i, trees[first + i].nodes.data()};
    }
    while (walking > 0) {
      for (const auto [index, node] : std::span(places, std::exchange(walking, 0))) {
        const Tree& tree = trees[index];
        if (node->is_leaf()) {
          add_leaf(tree, *node, lookups[index].shares.data(), sums);
          continue;
        }
        const Tree::Node* next = &tree.nodes[tree.child(*node, row)];
        __builtin_prefetch(tree.checks.data() + (next->is_leaf() ? 0 : next->first));
        places[walking++] = {index, next};
      }
    }
  }
}

template <class T>
void Forest::Compiled::add_block(MatrixView<const T> rows, const Scratch& scratch) const noexcept {
  const auto& kernels = simd::tree_walk_kernels();
  bool missing = false;
  if constexpr (std::is_same_v<T, float>) {
    missing = kernels.mask_floats(rows, columns, scratch.masks);
  } else {
    missing = kernels.mask_doubles(rows, columns, scratch.masks);
  }
  RowMask everyone{};
  std::fill_n(everyone.words, rows.rows() / 64, ~std::uint64_t{0});
  if (rows.rows() % 64) everyone.words[rows.rows() / 64] = ~(~std::uint64_t{0} << rows.rows() % 64);
  const std::size_t digits = Scratch::digits(*this);
  std::fill_n(scratch.votes, classes * (1 + digits), RowMask{});

  for (std::size_t index = 0; index < trees.size(); ++index) {
    const Tree& tree = trees[index];
    const Lookup& lookup = lookups[index];
    const simd::CheckCodes checks{lookup.codes.data(),
                                  missing ? lookup.missing_masks.data() : nullptr};
    const std::size_t leaves =
        kernels.walk(tree, checks, scratch.masks, everyone, scratch.votes, scratch.visits);
    for (std::size_t i = 0; i < leaves; ++i) {
      const Tree::Node& leaf = tree.nodes[scratch.visits.nodes[0][i]];
      const RowMask& reached = scratch.visits.rows[0][i];
      for (std::size_t word = 0; word < std::size(reached.words); ++word) {
        for (std::uint64_t bits = reached.words[word]; bits; bits &= bits - 1) {
          const std::size_t row = 64 * word + std::countr_zero(bits);
          add_leaf(tree, leaf, lookup.shares.data(), scratch.sums + row * classes);
        }
      }
    }
    kernels.count({scratch.votes, classes}, scratch.counters, digits);
  }
  for (std::size_t label = 0; label < classes; ++label) {
    std::int32_t counts[block_rows];
    kernels.read_counter(scratch.counters + label * digits, digits, counts);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      scratch.sums[row * classes + label] += counts[row];
    }
  }
}

template <class T>
void Forest::predict(MatrixView<const T> rows, MatrixView<T> probabilities,
                     std::byte* memory) const noexcept {
  constexpr std::size_t rows_worth_masks = 16;
  const Compiled::Scratch scratch(*compiled_, memory);
  const std::size_t width = classes();
  const auto voters = double(trees().size());
  for (std::size_t first = 0; first < rows.rows(); first += block_rows) {
    const MatrixView<const T> block = rows.block(first, std::min(block_rows, rows.rows() - first));
    std::fill_n(scratch.sums, block.rows() * width, 0.0);
    const bool masked = block.rows() >= rows_worth_masks;
    if (masked) compiled_->add_block(block, scratch);
    for (std::size_t row = 0; row < block.rows(); ++row) {
      double* sums = scratch.sums + row * width;
      if (!masked) compiled_->add_row(block.row(row).data(), sums);
      for (std::size_t i = 0; i < width; ++i) probabilities(first + row, i) = T(sums[i] / voters);
    }
  }
}

template void Forest::predict(MatrixView<const float>, MatrixView<float>,
                              std::byte*) const noexcept;
template void Forest::predict(MatrixView<const double>, MatrixView<double>,
                              std::byte*) const noexcept;

std::size_t Forest::scratch_bytes() const noexcept { return Compiled::Scratch::bytes(*compiled_); }

Matrix<double> Forest::probabilities(MatrixView<const double> rows) const {
  require(rows.columns() == features(), "the rows need a column for each feature of the forest");
  active_tier();  // a bad setting throws here, and not in predict()
  AlignedVector<std::byte> scratch(scratch_bytes());
  Matrix<double> result(rows.rows(), classes());
  predict(rows, result.view(), scratch.data());
  return result;
}

}  // namespace etalonic::iei
