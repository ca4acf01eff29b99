#include "binding.hpp"

namespace etalonic::bindings {

void bind_nn(py::module_) {}

}  // namespace etalonic::bindings
