#include "etalonic/iei/hamming.hpp"

#include "binding.hpp"

namespace etalonic::bindings {

void bind_hamming(py::module_ module) {
  module.def(
      "distances",
      [](const Array<std::uint8_t>& a, const Array<std::uint8_t>& b, int n_jobs) {
        const auto a_rows = view(a), b_rows = view(b);
        Array<std::int32_t> distances({a_rows.rows(), b_rows.rows()});
        const auto out = mutable_view(distances);
        without_gil([&] { iei::hamming(a_rows, b_rows, out, execution(n_jobs)); });
        return distances;
      },
      "a"_a, "b"_a, "n_jobs"_a);
}

}  // namespace etalonic::bindings
