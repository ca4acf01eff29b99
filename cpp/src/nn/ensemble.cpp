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

template <class T>
T* aligned(std::byte* memory) noexcept {
  return reinterpret_cast<T*>(memory +
                              -reinterpret_cast<std::uintptr_t>(memory) % max_vector_bytes);
}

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
  require(rows.columns() == ensemble.inputs(),
          "the rows must have a column for each input of the network");
  Matrix<From> outputs(rows.rows(), ensemble.outputs());
  std::vector<std::byte> scratch(ensemble.scratch_bytes());
  ensemble.predict(rows, outputs, scratch.data());
  return outputs;
}

}  // namespace

struct Ensemble::Parts {
  /// What prediction needs of a network besides its architecture.
  struct Member {
    std::tuple<AlignedVector<float>, AlignedVector<double>> weights;  // in the working precision
    std::vector<double> factors, offsets;  // take its outputs to its part of the mean
  };

  std::vector<Network> networks;
  Scaling inputs, outputs;
  Precision precision;
  ColumnReader reader{inputs};
  std::vector<Member> members{};

  template <class T>
  void prepare() {
    std::vector<double> totals(outputs.scales.size());
    for (const Network& network : networks) {
      for (std::size_t unit = 0; unit < totals.size(); ++unit) totals[unit] += network.shares[unit];
    }
    for (const Network& network : networks) {
      Member& member = members.emplace_back();
      for (const double weight : network.weights) {
        require(std::abs(weight) <= std::numeric_limits<T>::max(), "weights must be finite");
        std::get<AlignedVector<T>>(member.weights).push_back(T(weight));
      }
      for (std::size_t unit = 0; unit < totals.size(); ++unit) {
        require(network.shares[unit] >= 0 && std::isnormal(totals[unit]),
                "shares must be finite, not negative and not all zero");
        member.factors.push_back(outputs.scales[unit] * (network.shares[unit] / totals[unit]));
      }
      member.offsets.resize(totals.size());
    }
    members.back().offsets = outputs.offsets;  // last, so that a large one is rounded only once
  }

  /// Averages and unscales what `run` gives for each network, `stride` values from unit to unit.
  template <class T, class From, class Run>
  [[gnu::always_inline]] void average(MatrixView<From> out, std::size_t stride,
                                      Run run) const noexcept {
    const Network* network = networks.data();
    for (const Member& member : members) {
      const bool first = network == networks.data();
      const T* values =
          run(network++->architecture, std::get<AlignedVector<T>>(member.weights).data());
      for (std::size_t unit = 0; unit < out.columns(); ++unit, values += stride) {
        const From factor = From(member.factors[unit]), offset = From(member.offsets[unit]);
        for (std::size_t row = 0; row < out.rows(); ++row) {
          const From part = factor * From(values[row]);
          out(row, unit) = (first ? part : out(row, unit) + part) + offset;
        }
      }
    }
  }

  template <class T, class From>
  void predict_blocks(MatrixView<const From> rows, MatrixView<From> out, T* memory) const noexcept {
    constexpr std::size_t width = BlockPass<T>::width;
    for (std::size_t first = 0; first < rows.rows(); first += width) {
      const std::size_t count = std::min(width, rows.rows() - first);
      reader.read_block(rows.block(first, count), first_rows(count), memory);
      std::span<const From> upcoming;
      if (first + 2 * width < rows.rows())
        upcoming = {&rows(first + width, 0), width * rows.stride()};
      const auto run = [&](const Architecture& shape, const T* weights) {
        T* values = BlockPass<T>(shape, memory).forward(weights, count, std::as_bytes(upcoming));
        simd::layers<T>().finish(shape.output(), {out.columns(), count}, values);
        return values;
      };
      // Known to lie side by side, single outputs are written as vectors.
      out.stride() == 1 ? average<T, From>({&out(first, 0), count, 1}, width, run)
                        : average<T>(out.block(first, count), width, run);
    }
  }

  template <class T, class From>
  void predict_row_in(const From* row, From* out, T* memory) const noexcept {
    const auto forward = simd::network_row<T>().forward;
    reader.read_row(std::span(row, inputs.scales.size()), memory);
    const auto run = [&](const Architecture& shape, const T* weights) {
      return forward(shape, weights, memory);
    };
    // Knowing that there is one output spares a loop whose set-up costs more than its work.
    if (outputs.scales.size() == 1) return average<T, From>({out, 1, 1}, 1, run);
    average<T, From>({out, 1, outputs.scales.size()}, 1, run);
  }

  template <class From>
  void predict_row(const From* row, From* out, std::byte* scratch) const noexcept {
    precision == Precision::float32 ? predict_row_in(row, out, aligned<float>(scratch))
                                    : predict_row_in(row, out, aligned<double>(scratch));
  }

  template <class From>
  void predict(MatrixView<const From> rows, MatrixView<From> out,
               std::byte* scratch) const noexcept {
    if (rows.rows() < fewest_block_rows) {
      for (std::size_t i = 0; i < rows.rows(); ++i) predict_row(&rows(i, 0), &out(i, 0), scratch);
    } else if (precision == Precision::float32) {
      predict_blocks(rows, out, aligned<float>(scratch));
    } else {
      predict_blocks(rows, out, aligned<double>(scratch));
    }
  }
};

Ensemble::Ensemble(std::vector<Network> networks, Scaling inputs, Scaling outputs,
                   Precision precision) {
  require(!networks.empty(), "an ensemble needs at least one network");
  const Architecture& first = networks.front().architecture;
  check(inputs, first.inputs());
  check(outputs, first.outputs());
  for (auto& [shape, weights, shares] : networks) {
    require(shape.inputs() == first.inputs() && shape.outputs() == first.outputs() &&
                shape.output() == first.output(),
            "the networks of an ensemble must have the same inputs and outputs");
    require(weights.size() == shape.weight_count(),
            "the number of weights does not suit the sizes of the layers");
    if (shares.empty()) shares.assign(shape.outputs(), 1);
    require(shares.size() == shape.outputs(), "a network needs a share for each output");
  }
  active_tier();  // a bad ETALONIC_SIMD throws here, not in the noexcept calls
  Parts parts{std::move(networks), std::move(inputs), std::move(outputs), precision};
  precision == Precision::float32 ? parts.prepare<float>() : parts.prepare<double>();
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

const std::vector<Network>& Ensemble::networks() const noexcept { return parts_->networks; }
std::size_t Ensemble::inputs() const noexcept { return networks()[0].architecture.inputs(); }
std::size_t Ensemble::outputs() const noexcept { return networks()[0].architecture.outputs(); }
Output Ensemble::output() const noexcept { return networks()[0].architecture.output(); }
const Scaling& Ensemble::input_scaling() const noexcept { return parts_->inputs; }
const Scaling& Ensemble::output_scaling() const noexcept { return parts_->outputs; }
Precision Ensemble::precision() const noexcept { return parts_->precision; }

Ensemble Ensemble::member(std::size_t index) const {
  require(index < networks().size(), "the ensemble has no such network");
  const Network& network = networks()[index];
  return {
      {{network.architecture, network.weights}}, input_scaling(), output_scaling(), precision()};
}

std::size_t Ensemble::scratch_bytes() const noexcept {
  // A block takes the same bytes in either precision, and more than a single row does.
  std::size_t values = 0;
  for (const Network& network : networks()) {
    values = std::max(values, BlockPass<float>::value_count(network.architecture));
  }
  return values * sizeof(float) + max_vector_bytes;
}

void Ensemble::predict(MatrixView<const float> rows, MatrixView<float> outputs,
                       std::byte* scratch) const noexcept {
  parts_->predict(rows, outputs, scratch);
}

void Ensemble::predict(MatrixView<const double> rows, MatrixView<double> outputs,
                       std::byte* scratch) const noexcept {
  parts_->predict(rows, outputs, scratch);
}

void Ensemble::predict_row(const float* row, float* outputs, std::byte* scratch) const noexcept {
  parts_->predict_row(row, outputs, scratch);
}

void Ensemble::predict_row(const double* row, double* outputs, std::byte* scratch) const noexcept {
  parts_->predict_row(row, outputs, scratch);
}

Matrix<float> Ensemble::predict(MatrixView<const float> rows) const {
  return checked_prediction(*this, rows);
}

Matrix<double> Ensemble::predict(MatrixView<const double> rows) const {
  return checked_prediction(*this, rows);
}

}  // namespace etalonic::nn
