#include "model/predictor.hpp"

namespace etalonic::model {

void Predictor::predict_row(std::span<const float> row, std::span<float> scores,
                            std::byte* scratch) const noexcept {
  predict(MatrixView(row.data(), 1, row.size()), {scores.data(), 1, scores.size()}, scratch);
}

void Predictor::predict_row(std::span<const double> row, std::span<double> scores,
                            std::byte* scratch) const noexcept {
  predict(MatrixView(row.data(), 1, row.size()), {scores.data(), 1, scores.size()}, scratch);
}

}  // namespace etalonic::model
