#include "binding.hpp"

namespace etalonic::bindings {

void bind_model(py::module_) {}

}  // namespace etalonic::bindings
