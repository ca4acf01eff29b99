#include "simd/tree_walk.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

using Bits = Vector<std::uint64_t>;
constexpr std::size_t parts = sizeof(RowMask) / vector_bytes;

inline Bits part(const RowMask& mask, std::size_t index) noexcept {
  return load(mask.words + index * lanes<std::uint64_t>);
}

inline void set_part(RowMask& mask, std::size_t index, Bits bits) noexcept {
  store(mask.words + index * lanes<std::uint64_t>, bits);
}

inline bool any(Bits bits) noexcept {
#if defined(ETALONIC_TIER_AVX512)
  return _mm512_test_epi64_mask(__m512i(bits), __m512i(bits));
#elif defined(ETALONIC_TIER_AVX2)
  return !_mm256_testz_si256(__m256i(bits), __m256i(bits));
#else
  return bits[0] | bits[1];
#endif
}

constexpr Bits all_or_none[2] = {Bits{}, ~Bits{}};

inline std::uint64_t at_most(const double* values, double limit) noexcept {
  std::uint64_t bits = 0;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < 64; i += lanes<double>) {
    bits |= at_most_bits(load(values + i), splat(limit)) << i;
  }
  return bits;
}

/// How many of a run of rising limits the value exceeds; 0 for NaN.
inline std::size_t count_exceeded(const double* limits, double value) noexcept {
  std::uint32_t reached = 1U << run_length;
  const Vector<double> least = splat(-std::numeric_limits<double>::infinity());
  const Vector<double> values = max(splat(value), least);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < run_length; i += lanes<double>)
    reached |= at_most_bits(values, load(limits + i)) << i;
  return std::countr_zero(reached);
}

/// Past this many limits, a search for each value beats comparing with them all.
inline bool searched(const LimitColumn& column) noexcept {
  return column.limits.size() > 3 * lanes<double>;
}

/// Fills one word of the column's masks, or marks each row's rank there. Returns the missing rows.
inline std::uint64_t mask_word(const double* values, const LimitColumn& column, RowMask* masks,
                               std::size_t word) noexcept {
  const std::uint64_t present = at_most(values, std::numeric_limits<double>::infinity());
  if (searched(column)) {
    const double* limits = column.limits.data();
    std::size_t runs[64]{};
    for (std::size_t first = 0; first < column.run_ends.size(); first += run_length) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 64; ++i)
        runs[i] += count_exceeded(&column.run_ends[first], values[i]);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; ++i) {
      const std::size_t first = runs[i] * run_length;
      masks[first + count_exceeded(limits + first, values[i])].words[word] |= std::uint64_t{1} << i;
    }
  } else {
    for (std::size_t i = 0; i < column.limits.size(); ++i) {
      masks[i + 1].words[word] = present & ~at_most(values, column.limits[i]);
    }
  }
  return masks[0].words[word] = ~present;
}

template <class T>
bool mask_group(MatrixView<const T> rows, std::span<const LimitColumn> columns,
                RowMask* masks) noexcept {
  for (const LimitColumn& column : columns) {
    if (searched(column))
      std::fill_n(masks + column.first_mask, column.limits.size() + 1, RowMask{});
  }
  std::uint64_t missing = 0;
  alignas(64) double values[64]{};
  for (std::size_t first = 0; first < rows.rows(); first += 64) {
    const std::size_t count = std::min<std::size_t>(64, rows.rows() - first);
    for (const LimitColumn& column : columns) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) values[i] = rows(first + i, column.feature);
      missing |= mask_word(values, column, masks + column.first_mask, first / 64);
    }
  }
  for (const LimitColumn& column : columns) {
    if (!searched(column)) continue;
    RowMask* above = masks + column.first_mask + 1;
    Bits higher[parts]{};
    for (std::size_t i = column.limits.size(); i-- > 0;) {
      for (std::size_t p = 0; p < parts; ++p) set_part(above[i], p, higher[p] |= part(above[i], p));
    }
  }
  return missing;
}

/// Takes the columns in groups whose masks stay in the cache.
template <class T>
bool mask_rows(MatrixView<const T> rows, std::span<const LimitColumn> columns,
               RowMask* masks) noexcept {
  constexpr std::size_t group_masks = (128 << 10) / sizeof(RowMask);
  masks[no_rows] = {};
  bool missing = false;
  for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
    while (end < columns.size() &&
           columns[end].first_mask < columns[first].first_mask + group_masks)
      ++end;
    missing |= mask_group(rows, columns.subspan(first, end - first), masks);
  }
  return missing;
}

template <bool with_missing>
inline Bits failures(std::uint32_t code, CheckCodes checks, std::size_t check, const RowMask* masks,
                     std::size_t p) noexcept {
  Bits above = part(masks[code / 4], p);
  if (with_missing)
    above |= part(masks[checks.missing_masks[check]], p) & all_or_none[code >> 1 & 1];
  return above ^ all_or_none[code & 1];
}

/// Counts failures in binary, two checks at a time, from a start that makes the count overflow
/// just past the radius.
template <std::size_t digits, bool with_missing>
[[gnu::always_inline]] inline void find_outside(const iei::Tree::Node& node, CheckCodes checks,
                                                const RowMask* masks,
                                                Bits (&outside)[parts]) noexcept {
  Bits counter[parts][digits];
#pragma GCC unroll 8
  for (std::size_t digit = 0; digit < digits; ++digit) {
    for (std::size_t p = 0; p < parts; ++p)
      counter[p][digit] = all_or_none[~node.radius >> digit & 1];
  }
  const std::size_t end = node.first + node.count;
  for (std::size_t check = node.first; check < end; check += 2) {
    const std::uint32_t first = checks.codes[check],
                        second = checks.codes[check + 1] & -std::uint32_t(check + 1 < end);
#pragma GCC unroll 8
    for (std::size_t p = 0; p < parts; ++p) {
      const Bits a = failures<with_missing>(first, checks, check, masks, p);
      const Bits b = failures<with_missing>(second, checks, check + 1, masks, p);
      Bits carry = (a & b) | (counter[p][0] & (a ^ b));
      counter[p][0] ^= a ^ b;
#pragma GCC unroll 8
      for (std::size_t digit = 1; digit < digits; ++digit) {
        const Bits next = counter[p][digit] & carry;
        counter[p][digit] ^= carry;
        carry = next;
      }
      outside[p] |= carry;
    }
  }
}

/// Goes level by level, so that one node's work never waits for that of the node before it.
template <bool with_missing>
std::size_t walk_levels(const iei::Tree::Node* nodes, CheckCodes checks, const RowMask* masks,
                        const RowMask& rows, Visits& visits) noexcept {
  std::size_t level = nodes[0].is_leaf() ? 0 : 1, leaves = 1 - level, waiting = level;
  visits.rows[level][0] = rows;
  visits.nodes[level][0] = 0;
  for (; waiting > 0; level = 3 - level) {
    const std::size_t containers = std::exchange(waiting, 0);
    for (std::size_t i = 0; i < containers; ++i) {
      const iei::Tree::Node node = nodes[visits.nodes[level][i]];
      Bits outside[parts]{};
      node.radius < 8 ? find_outside<3, with_missing>(node, checks, masks, outside)
                      : find_outside<8, with_missing>(node, checks, masks, outside);
#pragma GCC unroll 2
      for (std::uint32_t side = 0; side < 2; ++side) {
        // Arithmetic chooses the list, since a branch here would be a coin toss.
        const std::size_t deeper = !nodes[node.inside + side].is_leaf();
        const std::size_t list = deeper * (3 - level), place = leaves + deeper * (waiting - leaves);
        Bits reached{};
        for (std::size_t p = 0; p < parts; ++p) {
          const Bits bits = part(visits.rows[level][i], p) & (side ? outside[p] : ~outside[p]);
          set_part(visits.rows[list][place], p, bits);
          reached |= bits;
        }
        visits.nodes[list][place] = node.inside + side;
        const std::size_t kept = any(reached);
        waiting += kept & deeper;
        leaves += kept & ~deeper;
      }
    }
  }
  return leaves;
}

std::size_t walk(const iei::Tree& tree, CheckCodes checks, const RowMask* masks,
                 const RowMask& rows, RowMask* votes, Visits& visits) noexcept {
  const iei::Tree::Node* nodes = tree.nodes.data();
  const iei::ClassWeight* weights = tree.weights.data();
  const std::size_t leaves = checks.missing_masks
                                 ? walk_levels<true>(nodes, checks, masks, rows, visits)
                                 : walk_levels<false>(nodes, checks, masks, rows, visits);
  std::size_t mixed = 0;
  for (std::size_t i = 0; i < leaves; ++i) {
    const iei::Tree::Node& leaf = nodes[visits.nodes[0][i]];
    const RowMask& reached = visits.rows[0][i];
    if (leaf.count == 1) {
      RowMask& vote = votes[weights[leaf.first].label];
      for (std::size_t p = 0; p < parts; ++p) set_part(vote, p, part(vote, p) | part(reached, p));
    } else {
      visits.rows[0][mixed] = reached;
      visits.nodes[0][mixed++] = visits.nodes[0][i];
    }
  }
  return mixed;
}

void count(std::span<RowMask> votes, RowMask* counters, std::size_t digits) noexcept {
  for (RowMask& vote : votes) {
    for (std::size_t p = 0; p < parts; ++p) {
      Bits carry = part(vote, p);
      for (RowMask& digit : std::span(counters, digits)) {
        const Bits before = part(digit, p);
        set_part(digit, p, before ^ carry);
        carry &= before;
      }
      set_part(vote, p, Bits{});
    }
    counters += digits;
  }
}

void read_counter(const RowMask* counter, std::size_t digits, std::int32_t* counts) noexcept {
  Vector<std::int32_t> lane_bits{};
  for (std::size_t lane = 0; lane < lanes<std::int32_t>; ++lane) lane_bits[lane] = 1 << lane;
  for (std::size_t row = 0; row < iei::Forest::block_rows; row += lanes<std::int32_t>) {
    Vector<std::int32_t> total{};
    for (std::size_t digit = digits; digit-- > 0;) {
      const auto bits = std::int32_t(counter[digit].words[row / 64] >> row % 64);
      total += total - ((lane_bits & bits) != 0);
    }
    store(counts + row, total);
  }
}

}  // namespace

constinit const TreeWalkKernels tree_walk_kernels{mask_rows<float>, mask_rows<double>, walk, count,
                                                  read_counter};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
