#include "etalonic/fuzzy/mixture.hpp"

#include <algorithm>
#include <utility>

#include "etalonic/error.hpp"

namespace etalonic::fuzzy {
namespace {

/// Room for a block of memberships and a block of one rule's conclusions.
std::size_t block_bytes(const Mixture& mixture) noexcept {
  return Mixture::block_rows * (mixture.conclusions().size() + mixture.outputs()) * sizeof(double);
}

template <class T>
void predict_block(const Mixture& mixture, MatrixView<const T> rows, MatrixView<T> outputs,
                   std::byte* scratch) noexcept {
  const std::size_t count = rows.rows(), rules = mixture.conclusions().size();
  const MatrixView<T> memberships(reinterpret_cast<T*>(scratch), count, rules);
  const MatrixView<T> conclusion(memberships.data() + count * rules, count, outputs.columns());
  scratch += block_bytes(mixture);
  if (rules == 1) return mixture.conclusions()[0].predict(rows, outputs, scratch);
  mixture.memberships().predict(rows, memberships, scratch);
  for (std::size_t rule = 0; rule < rules; ++rule) {
    mixture.conclusions()[rule].predict(rows, conclusion, scratch);
    for (std::size_t output = 0; output < outputs.columns(); ++output) {
      for (std::size_t row = 0; row < count; ++row) {
        const T part = memberships(row, rule) * conclusion(row, output);
        outputs(row, output) = rule == 0 ? part : outputs(row, output) + part;
      }
    }
  }
}

template <class T>
void predict_all(const Mixture& mixture, MatrixView<const T> rows, MatrixView<T> outputs,
                 std::byte* scratch) noexcept {
  for (std::size_t first = 0; first < rows.rows(); first += Mixture::block_rows) {
    const std::size_t count = std::min(Mixture::block_rows, rows.rows() - first);
    predict_block(mixture, rows.block(first, count), outputs.block(first, count), scratch);
  }
}

}  // namespace

Mixture::Mixture(nn::Ensemble memberships, std::vector<nn::Ensemble> conclusions)
    : memberships_(std::move(memberships)), conclusions_(std::move(conclusions)) {
  require(
      memberships_.output() == nn::Output::softmax && memberships_.outputs() == conclusions_.size(),
      "the membership network must have a softmax output for each rule");
  for (const nn::Ensemble& conclusion : conclusions_) {
    require(conclusion.inputs() == inputs() && conclusion.outputs() == outputs(),
            "all rules must have the same inputs and outputs");
  }
}

std::size_t Mixture::scratch_bytes() const noexcept {
  std::size_t most = memberships_.scratch_bytes();
  for (const nn::Ensemble& rule : conclusions_) most = std::max(most, rule.scratch_bytes());
  return block_bytes(*this) + most;
}

void Mixture::predict(MatrixView<const float> rows, MatrixView<float> outputs,
                      std::byte* scratch) const noexcept {
  predict_all(*this, rows, outputs, scratch);
}

void Mixture::predict(MatrixView<const double> rows, MatrixView<double> outputs,
                      std::byte* scratch) const noexcept {
  predict_all(*this, rows, outputs, scratch);
}

std::vector<std::size_t> inputs_used(const nn::Ensemble& ensemble) {
  std::vector<std::size_t> used;
  for (std::size_t input = 0; input < ensemble.inputs(); ++input) {
    const auto uses_it = [&](const nn::Network& network) {
      const nn::Layer& layer = network.architecture.layers().front();
      const auto weights = std::span(network.weights).subspan(layer.weight(input, 0), layer.units);
      return std::ranges::any_of(weights, [](double weight) { return weight != 0; });
    };
    if (std::ranges::any_of(ensemble.networks(), uses_it)) used.push_back(input);
  }
  return used;
}

}  // namespace etalonic::fuzzy
