#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "etalonic/iei/tree.hpp"
#include "etalonic/matrix.hpp"
#include "etalonic/model.hpp"

namespace etalonic::iei {

/// Container trees that vote; a single tree is a forest of one. Immutable, and cheap to copy.
class Forest {
 public:
  static constexpr std::size_t max_trees = 100'000;
  /// Rows go through the trees this many at a time, as the bits of a mask.
  static constexpr std::size_t block_rows = 1024;

  /// Throws InputError unless every index in the trees is sound.
  Forest(std::size_t features, std::size_t classes, std::vector<Tree> trees);

  std::size_t features() const noexcept;
  std::size_t classes() const noexcept;
  std::span<const Tree> trees() const noexcept;

  /// For each row, the classes' shares of its leaf, averaged over the trees.
  Matrix<double> probabilities(MatrixView<const double> rows) const;

  /// The same for float or double, without checks or allocation. `scratch` is aligned to 64 bytes.
  template <class T>
  void predict(MatrixView<const T> rows, MatrixView<T> probabilities,
               std::byte* scratch) const noexcept;
  std::size_t scratch_bytes() const noexcept;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

/// Each feature's share of the information that the containers gained in training. A container's
/// gain is divided equally among its checks.
std::vector<double> importances(const Forest& forest);

/// A model that can be saved, and that predicts on threads.
Model make_model(Forest forest, Output output = {.answer = Answer::probabilities});

/// Throws InputError unless the model is a tree or a forest.
const Forest& forest_of(const Model& model);

}  // namespace etalonic::iei
