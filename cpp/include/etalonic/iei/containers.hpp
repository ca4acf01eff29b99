// One container for each class, and the exam that recognises rows by them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "etalonic/iei/sweep.hpp"
#include "etalonic/matrix.hpp"
#include "etalonic/model.hpp"

namespace etalonic::iei {

class Containers {
 public:
  /// Feature i is in tolerance when |x - centre[i]| <= tolerances[i]. `references` has a row of
  /// zeros and ones for each class, and a radius of 0 means that the class has no container.
  Containers(std::vector<double> centre, std::vector<double> tolerances,
             Matrix<std::uint8_t> references, std::vector<std::uint32_t> radii);
  /// At the sweep's best point. Throws InputError when it has none.
  explicit Containers(const Sweep& sweep);

  std::size_t features() const noexcept { return centre_.size(); }
  std::size_t classes() const noexcept { return radii_.size(); }
  const std::vector<double>& centre() const noexcept { return centre_; }
  const std::vector<double>& tolerances() const noexcept { return tolerances_; }
  const Matrix<std::uint8_t>& references() const noexcept { return references_; }
  const std::vector<std::uint32_t>& radii() const noexcept { return radii_; }

  /// 1 - distance / radius for each row and class: negative outside the container. A class without
  /// one gets -(features + distance), which is below any true membership. So the highest value
  /// always names the class, and it is the nearest reference when there are no containers at all.
  Matrix<double> memberships(MatrixView<const double> rows) const;

  /// The same for float or double, without checks or allocation. `scratch` is aligned to 64 bytes.
  template <class T>
  void predict(MatrixView<const T> rows, MatrixView<T> memberships,
               std::byte* scratch) const noexcept;
  std::size_t scratch_bytes() const noexcept;

 private:
  std::vector<double> centre_;
  std::vector<double> tolerances_;
  Matrix<std::uint8_t> references_;
  std::vector<std::uint32_t> radii_;
  Matrix<std::uint32_t> packed_references_;
};

/// A model that can be saved. By default a row outside every container is unknown.
Model make_model(Containers containers,
                 Output output = {.answer = Answer::memberships, .unknown_below = 0});

/// Throws InputError unless the model has one container for each class.
const Containers& containers_of(const Model& model);

}  // namespace etalonic::iei
