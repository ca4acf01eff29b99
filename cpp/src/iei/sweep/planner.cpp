#include "iei/sweep/planner.hpp"

#include <algorithm>
#include <cstring>

#include "etalonic/iei/criterion.hpp"
#include "runtime/parallel.hpp"

namespace etalonic::iei {

constexpr std::uint32_t none = -1;

Planner::Planner(std::span<const double> levels, const std::vector<std::size_t>& class_rows,
                 std::size_t columns)
    : columns_(columns),
      words_(simd::reference_words(columns)),
      thresholds_(class_rows.size(), levels.size()),
      reference_of_(class_rows.size(), levels.size()),
      references_(class_rows.size() * levels.size() * words_),
      distances_(levels.size()) {
  for (std::size_t owner = 0; owner < class_rows.size(); ++owner) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
      thresholds_(owner, level) = level_threshold(levels[level], class_rows[owner]);
    }
  }
}

FieldProbes Planner::plan(const std::vector<ColumnCounts>& counts, std::size_t field,
                          MatrixView<Candidate> candidates) {
  pack_references(counts, field);
  find_neighbours(candidates);
  return collect_probes(candidates);
}

void Planner::pack_references(const std::vector<ColumnCounts>& counts, std::size_t field) {
  std::uint32_t packed = 0;
  for (std::size_t owner = 0; owner < counts.size(); ++owner) {
    const auto indices = reference_of_.row(owner);
    const std::size_t added =
        kernels_.pack_distinct(counts[owner].ones.row(field), thresholds_.row(owner),
                               &references_[packed * words_], indices.data());
    for (std::uint32_t& index : indices) index += packed;
    packed += std::uint32_t(added);
  }
}

void Planner::find_neighbours(MatrixView<Candidate> candidates) {
  for (std::size_t owner = 0; owner < candidates.rows(); ++owner) {
    std::ranges::fill(candidates.row(owner), Candidate{none, none, none, none});
  }
  const auto offer = [&](std::uint32_t owner, std::uint32_t rival) {
    const std::uint32_t* distance = distances_.data();
    for (Candidate& candidate : candidates.row(owner)) {
      candidate.neighbour = *distance < candidate.centre_distance ? rival : candidate.neighbour;
      candidate.centre_distance = std::min(candidate.centre_distance, *distance++);
    }
  };
  // Each class meets the others in ascending order, so the lowest index wins a tie.
  for (std::uint32_t first = 0; first < candidates.rows(); ++first) {
    for (std::uint32_t second = first + 1; second < candidates.rows(); ++second) {
      kernels_.distances_by_level(references_.data(), words_, &reference_of_(first, 0),
                                  &reference_of_(second, 0), distances_);
      offer(first, second);
      offer(second, first);
    }
  }
}

FieldProbes Planner::collect_probes(MatrixView<Candidate> candidates) {
  const std::size_t words = divide_up(columns_, 32);
  auto& probes = draft_.probes;
  probes.clear();
  draft_.references.resize(references_.size() * 2);
  std::uint32_t kept = 0;
  for (std::uint32_t owner = 0; owner < candidates.rows(); ++owner) {
    std::uint32_t reference = none, own_probe = none, neighbour_probe = none;
    for (std::size_t level = 0; level < candidates.columns(); ++level) {
      Candidate& candidate = candidates(owner, level);
      if (!candidate.has_room()) continue;
      if (reference_of_(owner, level) != reference) {
        reference = reference_of_(owner, level);
        std::memcpy(&draft_.references[kept * words], &references_[reference * words_], words * 4);
        own_probe = std::uint32_t(probes.size());
        neighbour_probe = none;
        probes.push_back({owner, kept++, 0, own_probe});
      }
      if (neighbour_probe == none || probes[neighbour_probe].rows_class != candidate.neighbour) {
        neighbour_probe = std::uint32_t(probes.size());
        probes.push_back({candidate.neighbour, kept - 1, 0, own_probe});
      }
      candidate.own_probe = own_probe;
      candidate.neighbour_probe = neighbour_probe;
      for (const std::uint32_t probe : {own_probe, neighbour_probe}) {
        probes[probe].cut = std::max(probes[probe].cut, candidate.centre_distance);
      }
    }
  }
  return {{draft_.references.data(), draft_.references.data() + kept * words}, probes};
}

}  // namespace etalonic::iei
