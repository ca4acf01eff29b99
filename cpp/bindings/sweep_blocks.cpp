// The sweep's three passes, and pickling for what travels between machines.
#include <cstring>

#include "etalonic/iei/blocks.hpp"
#include "rows.hpp"

namespace etalonic::bindings {
namespace {

using namespace iei;

/// Writes values as bytes, or reads them back, from one description of each type.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view saved) : reading_(true), unread_(saved) {}

  template <class... Members>
  void operator()(Members&... each) {
    (transfer(each), ...);
  }
  const std::string& written() const { return written_; }

 private:
  void copy(void* data, std::size_t bytes) {
    if (bytes == 0) return;
    if (!reading_) return void(written_.append(static_cast<char*>(data), bytes));
    require(bytes <= unread_.size(), "the pickle is cut short");
    std::memcpy(data, unread_.data(), bytes);
    unread_.remove_prefix(bytes);
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  void transfer(T& value) {
    copy(&value, sizeof value);
  }
  template <class T>
  void transfer(std::vector<T>& items) {
    std::size_t size = items.size();
    transfer(size);
    items.resize(size);
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy(items.data(), size * sizeof(T));
    } else {
      for (T& item : items) transfer(item);
    }
  }
  void transfer(ColumnCounts& x) {
    std::size_t rows = x.ones.rows(), columns = x.ones.columns();
    (*this)(rows, columns);
    if (reading_) x.ones = Matrix<std::uint32_t>(rows, columns);
    copy(x.ones.data(), x.ones.values().size_bytes());
  }
  void transfer(ColumnSummary& x) { (*this)(x.rows, x.integers, x.low, x.high, x.sum_terms); }
  void transfer(ToleranceFields& x) { (*this)(x.centre, x.scale, x.deltas); }
  void transfer(FieldProbes& x) { (*this)(x.references, x.probes); }
  void transfer(DistancePlan& x) { (*this)(x.fields, x.class_rows, x.by_field); }
  void transfer(FieldHistograms& x) { (*this)(x.beyond_cut, x.first_bin, x.bins); }
  void transfer(DistanceHistograms& x) { (*this)(x.by_field); }

  bool reading_ = false;
  std::string_view unread_;
  std::string written_;
};

template <class T>
py::class_<T> picklable(py::module_& module, const char* name, T blank) {
  return py::class_<T>(module, name)
      .def(py::pickle(
          [](T& self) {
            Archive archive;
            archive(self);
            return py::bytes(archive.written());
          },
          [blank](const py::bytes& saved) {
            T value = blank;
            Archive{std::string_view(saved)}(value);
            return value;
          }));
}

}  // namespace

void bind_sweep_blocks(py::module_ module) {
  const auto released = py::call_guard<py::gil_scoped_release>();
  picklable(module, "ToleranceFields", ToleranceFields{});
  picklable(module, "DistancePlan", DistancePlan{});
  picklable(module, "ColumnSummary", ColumnSummary(0, false))
      .def(py::init<std::size_t, bool>())
      .def("merge", &ColumnSummary::merge, released)
      .def("add", [](ColumnSummary& self, const py::array& block, std::size_t rows_class,
                     std::size_t first_row, int n_jobs) {
        const Rows rows = rows_of(block);
        without_gil([&] { self.add(rows, rows_class, first_row, execution(n_jobs)); });
      });
  picklable(module, "ColumnCounts", ColumnCounts(ToleranceFields{}))
      .def(py::init<const ToleranceFields&>())
      .def("merge", &ColumnCounts::merge, released)
      .def("add", [](ColumnCounts& self, const py::array& block, const ToleranceFields& fields,
                     int n_jobs) {
        const Rows rows = rows_of(block);
        without_gil([&] { self.add(rows, fields, execution(n_jobs)); });
      });
  picklable(module, "DistanceHistograms", DistanceHistograms())
      .def(py::init<const DistancePlan&>())
      .def("merge", &DistanceHistograms::merge, released)
      .def("add", [](DistanceHistograms& self, const py::array& block, std::size_t rows_class,
                     const DistancePlan& plan, int n_jobs) {
        const Rows rows = rows_of(block);
        without_gil([&] { self.add(rows, rows_class, plan, execution(n_jobs)); });
      });
}

}  // namespace etalonic::bindings
