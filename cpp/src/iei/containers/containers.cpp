#include "etalonic/iei/containers.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "etalonic/error.hpp"
#include "runtime/aligned.hpp"
#include "runtime/parallel.hpp"
#include "simd/binarize.hpp"
#include "simd/hamming.hpp"

namespace etalonic::iei {
namespace {

using simd::panel_rows;

Containers at_best_point(const Sweep& sweep) {
  require(sweep.best.has_value(), "the sweep found no container anywhere on its grid");
  std::vector<double> tolerances = sweep.scale;
  for (double& tolerance : tolerances) tolerance *= sweep.best->delta;
  Matrix<std::uint8_t> references(sweep.classes.size(), sweep.centre.size());
  for (std::size_t k = 0; k < sweep.classes.size(); ++k) {
    std::ranges::copy(sweep.classes[k].reference, references.row(k).begin());
  }
  return {sweep.centre, std::move(tolerances), std::move(references), sweep.best->radii};
}

}  // namespace

Containers::Containers(std::vector<double> centre, std::vector<double> tolerances,
                       Matrix<std::uint8_t> references, std::vector<std::uint32_t> radii)
    : centre_(std::move(centre)),
      tolerances_(std::move(tolerances)),
      references_(std::move(references)),
      radii_(std::move(radii)),
      packed_references_(references_.rows(), divide_up(references_.columns(), 32)) {
  require(features() > 0 && tolerances_.size() == features() && references_.columns() == features(),
          "the centre, the tolerances and each reference need a value for each feature");
  require(classes() > 0 && references_.rows() == classes(),
          "give a reference and a radius for each class");
  for (std::size_t i = 0; i < features(); ++i) {
    require(std::isfinite(centre_[i]) && tolerances_[i] >= 0,
            "a centre must be finite, and a tolerance not negative", {.column = i});
    for (std::size_t k = 0; k < classes(); ++k) {
      require(references_(k, i) <= 1, "a reference holds only zeros and ones");
      packed_references_(k, i / 32) |= std::uint32_t{references_(k, i)} << i % 32;
    }
  }
  require(std::ranges::max(radii_) < features(),
          "a radius must be less than the number of features");
}

Containers::Containers(const Sweep& sweep) : Containers(at_best_point(sweep)) {}

std::size_t Containers::scratch_bytes() const noexcept {
  return panel_rows * sizeof(std::uint32_t) * (packed_references_.columns() + classes()) +
         classes() * sizeof(void*);
}

template <class T>
void Containers::predict(MatrixView<const T> rows, MatrixView<T> memberships,
                         std::byte* scratch) const noexcept {
  const std::size_t words = packed_references_.columns();
  auto* panel = reinterpret_cast<std::uint32_t*>(scratch);
  std::uint32_t* distances = panel + panel_rows * words;
  auto* references = reinterpret_cast<const std::uint32_t**>(distances + panel_rows * classes());
  for (std::size_t k = 0; k < classes(); ++k) references[k] = packed_references_.row(k).data();
  const auto& binarize = simd::binarize_kernels();
  const auto& hamming = simd::hamming_kernels();
  for (std::size_t first = 0; first < rows.rows(); first += panel_rows) {
    const std::size_t count = std::min(panel_rows, rows.rows() - first);
    if constexpr (std::is_same_v<T, float>) {
      binarize.floats(rows.block(first, count), centre_.data(), tolerances_.data(), panel);
    } else {
      binarize.doubles(rows.block(first, count), centre_.data(), tolerances_.data(), panel);
    }
    hamming.distances(references, words, panel, {distances, classes(), count, panel_rows});
    for (std::size_t k = 0; k < classes(); ++k) {
      const double start = radii_[k] ? 1 : -double(features()), radius = std::max(radii_[k], 1U);
      for (std::size_t row = 0; row < count; ++row) {
        memberships(first + row, k) = T(start - distances[k * panel_rows + row] / radius);
      }
    }
  }
}

template void Containers::predict(MatrixView<const float>, MatrixView<float>,
                                  std::byte*) const noexcept;
template void Containers::predict(MatrixView<const double>, MatrixView<double>,
                                  std::byte*) const noexcept;

Matrix<double> Containers::memberships(MatrixView<const double> rows) const {
  require(rows.columns() == features(),
          "the rows need a column for each feature of the containers");
  active_tier();  // a bad setting throws here, and not in predict()
  AlignedVector<std::byte> scratch(scratch_bytes());
  Matrix<double> result(rows.rows(), classes());
  predict(rows, result.view(), scratch.data());
  return result;
}

}  // namespace etalonic::iei
