#pragma once

#include "etalonic/fuzzy/mixture.hpp"
#include "etalonic/model.hpp"

namespace etalonic {

Model make_model(fuzzy::Mixture mixture, Output output = {});

/// Throws InputError for a model of another kind.
const fuzzy::Mixture& mixture_of(const Model& model);

}  // namespace etalonic
