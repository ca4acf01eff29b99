#include "binding.hpp"

namespace etalonic::bindings {

void bind_images(py::module_) {}

}  // namespace etalonic::bindings
