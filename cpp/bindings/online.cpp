#include "binding.hpp"

namespace etalonic::bindings {

void bind_online(py::module_) {}

}  // namespace etalonic::bindings
