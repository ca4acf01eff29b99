#include "simd/tree_search.hpp"

#include "simd/tier_begin.hpp"

namespace etalonic::simd::ETALONIC_TIER {
namespace {

void extremes(MatrixView<const std::uint8_t> bins, std::span<const std::uint32_t> rows,
              std::uint8_t* least, std::uint8_t* least_present, std::uint8_t* greatest) noexcept {
  for (std::size_t feature = 0; feature < bins.columns(); feature += vector_bytes) {
    Bytes low = ~Bytes{}, low_present = low, high{};
    for (const std::uint32_t row : rows) {
      const Bytes values = load(&bins(row, feature));
      low = min(low, values);
      low_present = min(low_present, Bytes(values - 1));
      high = max(high, values);
    }
    store(least + feature, low);
    store(least_present + feature, Bytes(low_present + 1));
    store(greatest + feature, high);
  }
}

void count_up_to(MatrixView<const std::uint8_t> bins, std::span<const std::uint32_t> rows,
                 const std::uint8_t* last, std::uint16_t* counts) noexcept {
  using Totals = Vector<std::uint16_t>;
  for (std::size_t feature = 0; feature < bins.columns(); feature += vector_bytes) {
    const Bytes bound = load(last + feature);
    Totals low{}, high{};
    for (std::size_t done = 0; done < rows.size(); done += 255) {
      Bytes within{};
      for (const std::uint32_t row :
           rows.subspan(done, std::min<std::size_t>(255, rows.size() - done))) {
        within = load(&bins(row, feature)) <= bound ? within + 1 : within;
      }
      const auto parts = halves(within);
      low += __builtin_convertvector(parts.low, Totals);
      high += __builtin_convertvector(parts.high, Totals);
    }
    store(counts + feature, low);
    store(counts + feature + vector_bytes / 2, high);
  }
}

/// Every second lane of two adjacent vectors, starting at lane `odd`.
template <std::size_t odd, std::size_t... lane>
inline Integers every_second(const std::int32_t* from, std::index_sequence<lane...>) noexcept {
  return __builtin_shufflevector(load(from), load(from + sizeof...(lane)), (2 * lane + odd)...);
}

void rate_cuts(const Panel& panel, std::span<const SlopedRow> rows, Slope total, float step,
               PanelCuts& best) noexcept {
  const std::int32_t codes =
      *std::max_element(panel.last_codes, panel.last_codes + panel_features) + 1;
  alignas(64) std::int32_t sums[panel_codes][panel_features][2];
  std::memset(sums, 0, codes * sizeof sums[0]);
  for (const SlopedRow& row : rows) {
    const VectorOf<std::int32_t, 2> slope{row.slope.gradient, row.slope.curvature};
    const std::uint8_t* own = panel.codes + row.row * panel_features;
#pragma GCC unroll 16
    for (std::size_t feature = 0; feature < panel_features; ++feature) {
      std::int32_t* cell = sums[own[feature]][feature];
      store(cell, load<std::int32_t, 2>(cell) + slope);
    }
  }

  constexpr auto each_lane = std::make_index_sequence<lanes<float>>{};
  const float per_curvature = 1 / float(total.curvature);
  for (std::size_t feature = 0; feature < panel_features; feature += lanes<float>) {
    const Integers last = load(panel.last_codes + feature);
    const Integers missing_gradient = every_second<0>(sums[0][feature], each_lane);
    const Integers missing_curvature = every_second<1>(sums[0][feature], each_lane);
    Floats best_gain = splat(-std::numeric_limits<float>::infinity());
    Integers best_cut{};
    for (std::int32_t missing_low = 0; missing_low <= panel.has_missing; ++missing_low) {
      Integers gradient = missing_gradient & -missing_low,
               curvature = missing_curvature & -missing_low;
      // Past the last code, only the missing readings can be on the high side.
      const Integers end = missing_low ? last : last - (missing_curvature != 0);
      for (std::int32_t code = 1; code < codes; ++code) {
        gradient += every_second<0>(sums[code][feature], each_lane);
        curvature += every_second<1>(sums[code][feature], each_lane);
        // The loss to second order, once the common offset of the scores has been refitted.
        const Floats held = __builtin_convertvector(curvature, Floats),
                     share = held * per_curvature;
        const Floats pull =
            __builtin_convertvector(gradient, Floats) - float(total.gradient) * share;
        const Floats gain = step * (max(pull, -pull) - step / 2 * held * (1 - share));
        const Integers better = (gain > best_gain) & (code < end);
        best_gain = better ? gain : best_gain;
        best_cut = better ? 4 * code + 2 * missing_low - (pull > 0) : best_cut;
      }
    }
    store(best.gains + feature, best_gain);
    store(best.cuts + feature, best_cut);
  }
}

}  // namespace

constinit const TreeSearchKernels tree_search_kernels{extremes, count_up_to, rate_cuts};

}  // namespace etalonic::simd::ETALONIC_TIER

#include "simd/tier_end.hpp"
