#include "etalonic/nn/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "etalonic/error.hpp"
#include "nn/block_pass.hpp"
#include "simd/network_row.hpp"

namespace etalonic::nn {
namespace {

/// Fewer rows than this are quicker one by one than as a block.
constexpr std::size_t fewest_block_rows = 4;

void check(const Scaling& scaling, std::size_t columns) {
  require(scaling.offsets.size() == columns && scaling.scales.size() == columns,
          "a network's scaling must have an offset and a scale for each column");
  for (std::size_t column = 0; column < columns; ++column) {
    require(std::isfinite(scaling.offsets[column]) && std::isnormal(scaling.scales[column]),
            "offsets and scales must be finite, and scales not zero", {.column = column});
  }
}

template <class From>
Matrix<From> checked_prediction(const Ensemble& ensemble, MatrixView<const From> rows) {
  require(rows.columns() == ensemble.architecture().inputs(),
          "the rows must have a column for each input of the network");
  Matrix<From> outputs(rows.rows(), ensemble.architecture().outputs());
  std::vector<std::byte> scratch(ensemble.scratch_bytes());
  ensemble.predict(rows, outputs, scratch.data());
  return outputs;
}

}  // namespace

struct Ensemble::Parts {
  Architecture architecture;
  Matrix<double> weights;
  Scaling inputs, outputs;
  Precision precision;
  ColumnReader reader{inputs};
  /// The weights in the working precision, each network starting on a cache line.
  std::tuple<AlignedVector<float>, AlignedVector<double>> working{};

  template <class T>
  void prepare() {
    auto& all = std::get<AlignedVector<T>>(working);
    for (std::size_t member = 0; member < weights.rows(); ++member) {
      for (const double weight : weights.row(member)) {
        require(std::abs(weight) <= std::numeric_limits<T>::max(), "weights must be finite");
        all.push_back(T(weight));
      }
      all.resize(simd::padded<T>(all.size()));
    }
  }

  /// Averages and unscales what `run` gives for each network, `stride` values from unit to unit.
  template <class T, class From, class Run>
  void average(MatrixView<From> out, std::size_t stride, Run run) const noexcept {
    const T* member = std::get<AlignedVector<T>>(working).data();
    const double share = 1 / double(weights.rows());
    for (std::size_t k = 0; k < weights.rows(); ++k, member += simd::padded<T>(weights.columns())) {
      const T* values = run(member);
      for (std::size_t unit = 0; unit < out.columns(); ++unit, values += stride) {
        // The offset comes last, so that a large one is rounded only once.
        const From offset = k + 1 == weights.rows() ? From(outputs.offsets[unit]) : 0;
        const From factor = From(outputs.scales[unit] * share);
        for (std::size_t row = 0; row < out.rows(); ++row) {
          out(row, unit) = ((k ? out(row, unit) : 0) + factor * From(values[row])) + offset;
        }
      }
    }
  }

  template <class T, class From>
  void predict_blocks(MatrixView<const From> rows, MatrixView<From> out, T* memory) const noexcept {
    const BlockPass<T> pass(architecture, memory);
    for (std::size_t first = 0; first < rows.rows(); first += pass.width) {
      const std::size_t count = std::min(pass.width, rows.rows() - first);
      reader.read_block(rows.block(first, count), first_rows(count), pass.inputs());
      average<T>(out.block(first, count), pass.width, [&](const T* member) {
        T* values = pass.forward(member, count);
        simd::layers<T>().finish(architecture.output(), {out.columns(), count}, values);
        return values;
      });
    }
  }

  template <class T, class From>
  void predict_in(MatrixView<const From> rows, MatrixView<From> out, T* memory) const noexcept {
    if (rows.rows() >= fewest_block_rows) return predict_blocks(rows, out, memory);
    const auto forward = simd::network_row<T>().forward;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      reader.read_row(rows.row(row), memory);
      average<T>(out.block(row, 1), 1,
                 [&](const T* member) { return forward(architecture, member, memory); });
    }
  }

  template <class From>
  void predict(MatrixView<const From> rows, MatrixView<From> out,
               std::byte* scratch) const noexcept {
    void* memory = scratch + -reinterpret_cast<std::uintptr_t>(scratch) % max_vector_bytes;
    precision == Precision::float32 ? predict_in(rows, out, static_cast<float*>(memory))
                                    : predict_in(rows, out, static_cast<double*>(memory));
  }
};

Ensemble::Ensemble(Architecture architecture, Matrix<double> weights, Scaling inputs,
                   Scaling outputs, Precision precision) {
  require(weights.rows() > 0, "an ensemble needs at least one network");
  require(weights.columns() == architecture.weight_count(),
          "the number of weights does not suit the sizes of the layers");
  check(inputs, architecture.inputs());
  check(outputs, architecture.outputs());
  active_tier();  // a bad ETALONIC_SIMD throws here, not in the noexcept calls
  Parts parts{std::move(architecture), std::move(weights), std::move(inputs), std::move(outputs),
              precision};
  precision == Precision::float32 ? parts.prepare<float>() : parts.prepare<double>();
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

const Architecture& Ensemble::architecture() const noexcept { return parts_->architecture; }
const Matrix<double>& Ensemble::weights() const noexcept { return parts_->weights; }
const Scaling& Ensemble::input_scaling() const noexcept { return parts_->inputs; }
const Scaling& Ensemble::output_scaling() const noexcept { return parts_->outputs; }
Precision Ensemble::precision() const noexcept { return parts_->precision; }

Ensemble Ensemble::member(std::size_t index) const {
  require(index < weights().rows(), "the ensemble has no such network");
  Matrix<double> one(1, weights().columns());
  std::ranges::copy(weights().row(index), one.data());
  return {architecture(), std::move(one), input_scaling(), output_scaling(), precision()};
}

std::size_t Ensemble::scratch_bytes() const noexcept {
  // A block takes the same bytes in either precision, and more than a single row does.
  return BlockPass<float>::value_count(architecture()) * sizeof(float) + max_vector_bytes;
}

void Ensemble::predict(MatrixView<const float> rows, MatrixView<float> outputs,
                       std::byte* scratch) const noexcept {
  parts_->predict(rows, outputs, scratch);
}

void Ensemble::predict(MatrixView<const double> rows, MatrixView<double> outputs,
                       std::byte* scratch) const noexcept {
  parts_->predict(rows, outputs, scratch);
}

Matrix<float> Ensemble::predict(MatrixView<const float> rows) const {
  return checked_prediction(*this, rows);
}

Matrix<double> Ensemble::predict(MatrixView<const double> rows) const {
  return checked_prediction(*this, rows);
}

}  // namespace etalonic::nn
