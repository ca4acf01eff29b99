#include "model/predictor.hpp"

namespace etalonic::model {

std::shared_ptr<const Predictor> read_trees(const Reader& in) {
  in.fail("kind", "is not supported");
}

}  // namespace etalonic::model
