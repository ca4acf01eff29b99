#include "simd/tree_walk.hpp"

#include "simd/tier_begin.hpp"

#include "simd/limit_masks.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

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

template <bool with_missing>
inline Bits failures(std::uint32_t code, CheckCodes checks, std::size_t check, const RowMask* masks,
                     std::size_t p) noexcept {
  Bits above = part(masks[code / 4], p);
  if (with_missing) {
    above |= part(masks[checks.missing_masks[check]], p) & all_or_none[code >> 1 & 1];
  }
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
    for (std::size_t p = 0; p < parts; ++p) {
      counter[p][digit] = all_or_none[~node.radius >> digit & 1];
    }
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
