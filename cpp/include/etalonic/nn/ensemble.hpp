#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "etalonic/matrix.hpp"
#include "etalonic/nn/architecture.hpp"

namespace etalonic::nn {

/// A network sees each column as (value - offset) / scale.
struct Scaling {
  std::vector<double> offsets;
  std::vector<double> scales;

  static Scaling none(std::size_t columns) {
    return {std::vector(columns, 0.0), std::vector(columns, 1.0)};
  }
};

enum class Precision { float32, float64 };

struct Network {
  Architecture architecture;
  std::vector<double> weights;
  /// Its part in the ensemble's mean of each output. Only ratios matter; empty is 1 for each.
  std::vector<double> shares{};
};

/// Networks whose outputs are averaged. They agree in inputs, outputs and output function, and may
/// differ in all else. Immutable and cheap to copy.
class Ensemble {
 public:
  Ensemble(std::vector<Network> networks, Scaling inputs, Scaling outputs,
           Precision precision = Precision::float64);

  const std::vector<Network>& networks() const noexcept;
  std::size_t inputs() const noexcept;
  std::size_t outputs() const noexcept;
  Output output() const noexcept;
  const Scaling& input_scaling() const noexcept;
  const Scaling& output_scaling() const noexcept;
  Precision precision() const noexcept;

  /// One of the networks alone.
  Ensemble member(std::size_t index) const;

  /// The memory that predict() works in, whatever the number of rows. It needs no alignment.
  std::size_t scratch_bytes() const noexcept;

  /// Writes a row of outputs for each row of inputs, without allocating or checking shapes.
  void predict(MatrixView<const float> rows, MatrixView<float> outputs,
               std::byte* scratch) const noexcept;
  void predict(MatrixView<const double> rows, MatrixView<double> outputs,
               std::byte* scratch) const noexcept;

  /// The same for one row, with the least delay, on the tier that was active at construction.
  void predict_row(const float* row, float* outputs, std::byte* scratch) const noexcept;
  void predict_row(const double* row, double* outputs, std::byte* scratch) const noexcept;

  /// The same, with the shape checked and the memory provided.
  Matrix<float> predict(MatrixView<const float> rows) const;
  Matrix<double> predict(MatrixView<const double> rows) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace etalonic::nn
