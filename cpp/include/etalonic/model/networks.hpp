#pragma once

#include "etalonic/model.hpp"
#include "etalonic/nn/ensemble.hpp"

namespace etalonic {

/// Without `output`, the networks' output function says what the scores mean.
Model make_model(nn::Ensemble ensemble);
Model make_model(nn::Ensemble ensemble, Output output);

/// Throws InputError for a model of another kind.
const nn::Ensemble& ensemble_of(const Model& model);

}  // namespace etalonic
