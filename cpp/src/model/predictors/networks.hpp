// The size and the saved form of an ensemble, for every predictor that holds one.
#pragma once

#include "etalonic/nn/ensemble.hpp"
#include "model/reader.hpp"
#include "model/writer.hpp"

namespace etalonic::model {

double weights_in(const nn::Ensemble& ensemble);
void write_ensemble(const nn::Ensemble& ensemble, Writer& out);
nn::Ensemble read_ensemble(const Reader& in);

}  // namespace etalonic::model
