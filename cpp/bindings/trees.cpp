#include "binding.hpp"

namespace etalonic::bindings {

void bind_trees(py::module_) {}

}  // namespace etalonic::bindings
