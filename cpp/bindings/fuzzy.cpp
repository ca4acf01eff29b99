#include "binding.hpp"

namespace etalonic::bindings {

void bind_fuzzy(py::module_) {}

}  // namespace etalonic::bindings
