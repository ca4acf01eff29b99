#include "binding.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace etalonic::bindings;
  bind_runtime(module);
  bind_model(module.def_submodule("model"));
  bind_hamming(module.def_submodule("hamming"));
  bind_sweep_blocks(module.def_submodule("sweep_blocks"));
  bind_sweep(module.def_submodule("sweep"));
  bind_containers(module.def_submodule("containers"));
  bind_trees(module.def_submodule("trees"));
  bind_images(module.def_submodule("images"));
  bind_nn(module.def_submodule("nn"));
  bind_online(module.def_submodule("online"));
  bind_fuzzy(module.def_submodule("fuzzy"));
  bind_ahp(module.def_submodule("ahp"));
}
