#include "etalonic/nn/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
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

/// Adds a member's part of the mean, from a block of its outputs. The leading one starts the sums.
template <class From, class T>
[[gnu::always_inline]] inline void add_block(const std::vector<simd::Share>& shares, bool leads,
                                             const T* values, MatrixView<From> out) noexcept {
  for (std::size_t unit = 0; unit < out.columns(); ++unit, values += BlockPass<T>::width) {
    const simd::Share share = shares[unit];
    for (std::size_t row = 0; row < out.rows(); ++row) {
      out(row, unit) = share.added_to(leads ? From{} : out(row, unit), values[row]);
    }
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

/// Once prepared it points into itself, so it stays where it is.
struct Ensemble::Parts {
  /// What prediction needs of the networks, in one precision.
  template <class T>
  struct Prepared {
    std::vector<AlignedVector<T>> block_weights;
    std::vector<simd::RowNetwork<T>> row_networks;
    decltype(simd::RowOps<T>::predictors) predictors;
  };

  std::vector<Network> networks;
  Scaling inputs, outputs;
  Precision precision;
  ColumnReader reader{inputs};
  std::tuple<Prepared<float>, Prepared<double>> prepared{};  // only in the working precision

  template <class T>
  void prepare() {
    std::vector<double> totals(outputs.scales.size());
    for (const Network& network : networks) {
      for (std::size_t unit = 0; unit < totals.size(); ++unit) totals[unit] += network.shares[unit];
    }
    auto& [block_weights, row_networks, predictors] = std::get<Prepared<T>>(prepared);
    for (const Network& network : networks) {
      auto& weights = block_weights.emplace_back();
      for (const double weight : network.weights) {
        require(std::abs(weight) <= std::numeric_limits<T>::max(), "weights must be finite");
        weights.push_back(T(weight));
      }
      auto& laid = row_networks.emplace_back(
          simd::network_row<T>().lay_out(network.architecture, weights.data()));
      for (std::size_t unit = 0; unit < totals.size(); ++unit) {
        require(network.shares[unit] >= 0 && std::isnormal(totals[unit]),
                "shares must be finite, not negative and not all zero");
        // The offset goes with the last member, so that a large one is rounded only once.
        laid.shares.push_back({outputs.scales[unit] * (network.shares[unit] / totals[unit]),
                               &network == &networks.back() ? outputs.offsets[unit] : 0});
      }
    }
    predictors = {row_predictor<float, T>(), row_predictor<double, T>()};
  }

  template <class From, class T>
  simd::RowPredictor<From, T> row_predictor() const {
    return {std::get<simd::RowPredictor<From, T>>(simd::network_row<T>().predictors).predict,
            std::get<Prepared<T>>(prepared).row_networks, inputs.scales.size(),
            reader.standardizer<From, T>()};
  }

  template <class T, class From>
  void predict_blocks(MatrixView<const From> rows, MatrixView<From> out, T* memory) const noexcept {
    constexpr std::size_t width = BlockPass<T>::width;
    const Prepared<T>& ready = std::get<Prepared<T>>(prepared);
    const auto finish = simd::layers<T>().finish;
    std::optional<BlockPass<T>> pass;
    for (std::size_t first = 0; first < rows.rows(); first += width) {
      const std::size_t count = std::min(width, rows.rows() - first);
      reader.read_block(rows.block(first, count), first_rows(count), memory);
      // Even past the last row: a large table comes in slices, and the next one follows this.
      const std::size_t bytes = width * rows.stride() * sizeof(From);
      const auto next = reinterpret_cast<std::uintptr_t>(&rows(first, 0)) + bytes;
      simd::Upcoming upcoming{next, count == width ? next + bytes : next};
      for (std::size_t k = 0; k < networks.size(); ++k) {
        const Architecture& shape = networks[k].architecture;
        if (!pass || networks.size() > 1) pass.emplace(shape, memory);  // they share the memory
        T* values =
            pass->forward(ready.block_weights[k].data(), count, std::exchange(upcoming, {}));
        finish(shape.output(), {out.columns(), count}, values);
        const auto& shares = ready.row_networks[k].shares;
        // Known to lie side by side, single outputs are written as vectors.
        out.stride() == 1 ? add_block<From>(shares, k == 0, values, {&out(first, 0), count, 1})
                          : add_block(shares, k == 0, values, out.block(first, count));
      }
    }
  }

  template <class T, class From>
  void predict_row_in(const From* row, From* out, T* memory) const noexcept {
    const auto& predictor =
        std::get<simd::RowPredictor<From, T>>(std::get<Prepared<T>>(prepared).predictors);
    predictor.predict(predictor, row, out, memory);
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
  const auto parts = std::make_shared<Parts>(
      Parts{std::move(networks), std::move(inputs), std::move(outputs), precision});
  precision == Precision::float32 ? parts->prepare<float>() : parts->prepare<double>();
  parts_ = parts;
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
