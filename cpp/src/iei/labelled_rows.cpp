#include "etalonic/iei/labelled_rows.hpp"

#include <algorithm>
#include <cmath>

#include "etalonic/error.hpp"

namespace etalonic::iei {

std::size_t LabelledRows::rows() const {
  return std::visit([](auto view) { return view.rows(); }, values);
}

std::size_t LabelledRows::features() const {
  return std::visit([](auto view) { return view.columns(); }, values);
}

void validate(const LabelledRows& data) {
  require(data.rows() > 0 && data.rows() < 1U << 30, "give from 1 to 2^30 - 1 rows");
  require(data.features() > 0 && data.features() <= 1U << 24, "give from 1 to 2^24 columns");
  require(data.labels.size() == data.rows(), "give a label for each row");
  require(data.classes <= LabelledRows::max_classes, "there are more than 10,000 classes");
  const auto check = [&](auto view) {
    for (std::size_t row = 0; row < view.rows(); ++row) {
      if (std::size_t(data.labels[row]) >= data.classes) {
        throw InputError("the label is not one of the classes", {.row = row});
      }
      const auto readings = view.row(row);
      const auto found = std::ranges::find_if(readings, [](auto x) { return std::isinf(x); });
      if (found != readings.end()) {
        throw InputError("the reading is infinite",
                         {.row = row, .column = std::size_t(found - readings.begin())});
      }
    }
  };
  std::visit(check, data.values);
}

}  // namespace etalonic::iei
