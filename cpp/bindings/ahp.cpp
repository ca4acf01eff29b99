#include "binding.hpp"

namespace etalonic::bindings {

void bind_ahp(py::module_) {}

}  // namespace etalonic::bindings
