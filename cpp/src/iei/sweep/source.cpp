#include "etalonic/iei/source.hpp"

#include <numeric>
#include <string>

#include "etalonic/error.hpp"

namespace etalonic::iei {
namespace {

Location in_class(std::size_t index) { return {.item = index, .item_kind = "class"}; }

std::vector<std::vector<Rows>> as_single_blocks(const std::vector<Rows>& classes) {
  std::vector<std::vector<Rows>> blocks;
  for (const Rows& rows : classes) blocks.push_back({rows});
  return blocks;
}

}  // namespace

ClassSource::ClassSource(const std::vector<Shape>& shapes) {
  constexpr std::size_t max_classes = 10'000, max_rows = 2'000'000'000, max_columns = 100'000'000;
  require(shapes.size() >= 2, "a sweep needs at least two classes; one class has no neighbour");
  require(shapes.size() <= max_classes, "a sweep takes at most 10,000 classes");
  columns_ = shapes.front().columns;
  for (const auto [rows, columns] : shapes) {
    const Location at = in_class(class_rows_.size());
    require(rows > 0 && columns > 0, "the class is empty", at);
    require(rows <= max_rows, "a class may have at most 2,000,000,000 rows", at);
    require(columns <= max_columns, "a row may have at most 100,000,000 columns", at);
    if (columns != columns_) {
      throw InputError("its width is " + std::to_string(columns) +
                           " columns, and the first class's is " + std::to_string(columns_),
                       at);
    }
    class_rows_.push_back(rows);
  }
}

ClassesInMemory::ClassesInMemory(const std::vector<Rows>& classes)
    : ClassesInMemory(from_blocks(as_single_blocks(classes))) {}

ClassesInMemory::ClassesInMemory(const std::vector<Shape>& shapes,
                                 std::vector<std::vector<Rows>>&& blocks)
    : ClassSource(shapes), blocks_(std::move(blocks)) {}

ClassesInMemory ClassesInMemory::from_blocks(std::vector<std::vector<Rows>> classes) {
  std::vector<Shape> shapes;
  for (const auto& blocks : classes) {
    Shape shape{0, blocks.empty() ? 0 : blocks.front().columns};
    for (const Rows& block : blocks) {
      require(block.columns == shape.columns, "its blocks differ in width",
              in_class(shapes.size()));
      shape.rows += block.rows;
    }
    shapes.push_back(shape);
  }
  return {shapes, std::move(classes)};
}

template <class Add>
void ClassesInMemory::for_each_block(const Execution& execution, Add add) const {
  const double total = std::accumulate(class_rows().begin(), class_rows().end(), 0.0);
  double done = 0;
  for (std::size_t index = 0; index < classes(); ++index) {
    for (const Rows& block : blocks_[index]) {
      add(index, block, execution.part(done / total, (done + double(block.rows)) / total));
      done += double(block.rows);
    }
  }
}

std::vector<ColumnSummary> ClassesInMemory::summarize(std::size_t base,
                                                      const Execution& execution) const {
  std::vector<ColumnSummary> summaries;
  for (std::size_t i = 0; i < classes(); ++i) summaries.emplace_back(columns(), i == base);
  for_each_block(execution, [&](std::size_t index, const Rows& block, const Execution& part) {
    summaries[index].add(block, index, summaries[index].rows, part);
  });
  return summaries;
}

std::vector<ColumnCounts> ClassesInMemory::count(const ToleranceFields& fields,
                                                 const Execution& execution) const {
  std::vector<ColumnCounts> counts;
  for (std::size_t i = 0; i < classes(); ++i) counts.emplace_back(fields);
  for_each_block(execution, [&](std::size_t index, const Rows& block, const Execution& part) {
    counts[index].add(block, fields, part);
  });
  return counts;
}

DistanceHistograms ClassesInMemory::measure(const DistancePlan& plan,
                                            const Execution& execution) const {
  DistanceHistograms histograms(plan);
  for_each_block(execution, [&](std::size_t index, const Rows& block, const Execution& part) {
    histograms.add(block, index, plan, part);
  });
  return histograms;
}

}  // namespace etalonic::iei
