#include <chrono>

#include "binding.hpp"
#include "etalonic/tier.hpp"
#include "etalonic/version.hpp"

namespace etalonic::bindings {
namespace {

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const py::object type = py::module_::import("etalonic.errors").attr("InputError");
    const Location& at = error.location();
    // A message may quote bytes from a damaged file.
    const auto text = [](const std::string& bytes) {
      return py::bytes(bytes).attr("decode")("utf-8", "replace");
    };
    py::set_error(type, type(text(error.what()), text(error.reason()), at.item, at.row, at.column));
  }
}

}  // namespace

Execution execution(int n_jobs, py::handle progress) {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL more often would slow the work whenever other Python threads are busy.
  constexpr auto interval = std::chrono::milliseconds(50);
  require(n_jobs != 0, "n_jobs must not be 0: give a number of threads, or -1 for every core");
  const long threads = n_jobs > 0 ? n_jobs : std::max(1L, long(available_threads()) + 1 + n_jobs);
  return {std::size_t(threads), [=, due = Clock::now() + interval](double done) mutable {
            if (Clock::now() < due) return;
            const py::gil_scoped_acquire held;
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            if (progress && !progress.is_none()) progress(done);
            due = Clock::now() + interval;
          }};
}

void bind_runtime(py::module_ module) {
  py::register_local_exception_translator(translate);
  module.attr("__version__") = version();
  module.def("thread_count", [](int n_jobs) { return execution(n_jobs).threads; }, "n_jobs"_a);
  module.def("active_tier", [] { return name(active_tier()); });
  module.def("use_tier", use_tier, "tier"_a);
  module.def("supported_tiers", [] {
    std::vector<std::string_view> names;
    for (const Tier tier : supported_tiers()) names.push_back(name(tier));
    return names;
  });
}

}  // namespace etalonic::bindings
