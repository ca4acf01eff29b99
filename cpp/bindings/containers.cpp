#include "binding.hpp"

namespace etalonic::bindings {

void bind_containers(py::module_) {}

}  // namespace etalonic::bindings
