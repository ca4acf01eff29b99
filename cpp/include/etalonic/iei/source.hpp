#pragma once

#include <cstddef>
#include <vector>

#include "etalonic/iei/blocks.hpp"

namespace etalonic::iei {

/// Where a sweep's rows are. An implementation runs each pass of blocks.hpp over all of them.
class ClassSource {
 public:
  struct Shape {
    std::size_t rows;
    std::size_t columns;
  };

  /// Throws InputError unless there are at least two classes, none empty, of one width.
  explicit ClassSource(const std::vector<Shape>& shapes);
  virtual ~ClassSource() = default;

  std::size_t classes() const noexcept { return class_rows_.size(); }
  std::size_t columns() const noexcept { return columns_; }
  const std::vector<std::size_t>& class_rows() const noexcept { return class_rows_; }

  /// One for each class. Only the base class's needs sums.
  virtual std::vector<ColumnSummary> summarize(std::size_t base, const Execution&) const = 0;
  /// One for each class.
  virtual std::vector<ColumnCounts> count(const ToleranceFields&, const Execution&) const = 0;
  virtual DistanceHistograms measure(const DistancePlan&, const Execution&) const = 0;

 private:
  std::vector<std::size_t> class_rows_;
  std::size_t columns_;
};

/// Classes in memory, or mapped into it. The rows are never copied, so they must outlive this.
class ClassesInMemory final : public ClassSource {
 public:
  /// A block for each class.
  ClassesInMemory(const std::vector<Rows>& classes);
  /// Any number of blocks for each class.
  static ClassesInMemory from_blocks(std::vector<std::vector<Rows>> classes);

  std::vector<ColumnSummary> summarize(std::size_t base, const Execution&) const override;
  std::vector<ColumnCounts> count(const ToleranceFields&, const Execution&) const override;
  DistanceHistograms measure(const DistancePlan&, const Execution&) const override;

 private:
  ClassesInMemory(const std::vector<Shape>& shapes, std::vector<std::vector<Rows>>&& blocks);
  template <class Add>
  void for_each_block(const Execution& execution, Add add) const;

  std::vector<std::vector<Rows>> blocks_;
};

}  // namespace etalonic::iei
