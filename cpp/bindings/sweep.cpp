#include "binding.hpp"

namespace etalonic::bindings {

void bind_sweep(py::module_) {}

}  // namespace etalonic::bindings
