#include "iei/trees/node_search.hpp"

#include <array>
#include <numeric>

#include "iei/trees/information.hpp"

namespace etalonic::iei::trees {
namespace {

constexpr std::size_t sampled_rows = 4096;

/// Class weights by code or bin, with a place for the missing readings at either end.
class Profile {
 public:
  void reset(std::size_t classes, std::size_t last_step) {
    weights_.assign(classes * (last_step + 2), 0);
    table_ = {weights_.data(), classes, last_step + 2};
  }
  void add(std::size_t run, std::size_t step, double weight) noexcept {
    table_(run, step) += weight;
  }

  struct Choice {
    Division division;
    bool has_missing;
    bool missing_low;
  };

  Choice best(double least_weight) noexcept {
    const Division missing_low = best_division(table_, least_weight);
    bool has_missing = false;
    for (std::size_t run = 0; run < table_.rows(); ++run) {
      has_missing |= table_(run, 0) > 0;
      std::swap(table_(run, 0), table_(run, table_.columns() - 1));
    }
    if (!has_missing) return {missing_low, false, false};
    const Division missing_high = best_division(table_, least_weight);
    const bool low = missing_low.first > 0 && missing_low.gain > missing_high.gain;
    return {low ? missing_low : missing_high, true, low};
  }

 private:
  std::vector<double> weights_;
  MatrixView<double> table_;
};

}  // namespace

CodedSample::CodedSample(const TrainingSet& data, std::span<const ClassRun> runs)
    : data_(data),
      sample_(runs, data.weights(), sampled_rows),
      typical_weight_(data.typical_weight(runs)),
      codings_(data.features()),
      codes_(sample_.rows.size() * round_up(data.features(), simd::panel_features)),
      panels_(divide_up(data.features(), simd::panel_features)) {
  const double total = std::accumulate(sample_.weights.begin(), sample_.weights.end(), 0.0);
  for (std::size_t feature = 0; feature < data.features(); ++feature) {
    encode(feature, total);
    simd::Panel& panel = panels_[feature / simd::panel_features];
    if (feature % simd::panel_features == 0) panel.codes = &codes_[place(0, feature)];
    panel.last_codes[feature % simd::panel_features] = codings_[feature].last_code;
    panel.has_missing |= codings_[feature].has_missing;
  }
}

void CodedSample::encode(std::size_t feature, double total_weight) {
  const MatrixView<const std::uint8_t> bins = data_.bins();
  const std::size_t rows = sample_.rows.size();
  std::array<double, 256> weights{};
  for (std::size_t i = 0; i < rows; ++i) {
    weights[bins(sample_.rows[i], feature)] += sample_.weights[i];
  }
  std::array<std::uint8_t, 256> used, code_of{};
  std::size_t distinct = 0;
  for (std::size_t bin = 1; bin <= data_.scale(feature).last_bin(); ++bin) {
    used[distinct] = std::uint8_t(bin);
    distinct += weights[bin] > 0;
  }

  Coding& coding = codings_[feature];
  coding.has_missing = weights[0] > 0;
  double left = total_weight - weights[0], held = 0;
  for (std::size_t i = 0; i < distinct; ++i) {
    const std::size_t codes_left = simd::panel_codes - 1 - coding.last_code;
    const double weight = weights[used[i]];
    const bool full = (held + weight / 2) * double(codes_left + 1) >= left + held;
    if (i == 0 || (codes_left > 0 && (full || distinct - i <= codes_left))) {
      coding.first_bins[++coding.last_code] = used[i];
      held = 0;
    }
    coding.last_bins[coding.last_code] = used[i];
    code_of[used[i]] = coding.last_code;
    if (2 * left >= total_weight) coding.middle_code = coding.last_code;
    held += weight;
    left -= weight;
  }
  std::uint8_t* codes = &codes_[place(0, feature)];
  for (std::size_t i = 0; i < rows; ++i) {
    codes[i * simd::panel_features] = code_of[bins(sample_.rows[i], feature)];
  }
}

Cut CodedSample::in_bins(Cut cut) const noexcept {
  const Coding& coding = codings_[cut.feature];
  const Scale& scale = data_.scale(cut.feature);
  if (!coding.has_missing) cut.missing_low = coding.middle_code <= cut.bin;
  cut.bin = cut.bin == coding.last_code
                ? scale.last_bin()
                : scale.midway(coding.last_bins[cut.bin], coding.first_bins[cut.bin + 1]);
  return cut;
}

std::optional<Cut> best_cut(const TrainingSet& data, std::span<const ClassRun> runs,
                            const CodedSample& coded, double least_weight) {
  const Sample& sample = coded.sample();
  Profile profile;
  double best_gain = -1;
  std::uint32_t feature = 0;
  for (std::uint32_t tried = 0; tried < data.features(); ++tried) {
    profile.reset(runs.size(), coded.last_code(tried));
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      profile.add(sample.runs[i], coded.code(i, tried), sample.weights[i]);
    }
    if (const double gain = profile.best(least_weight).division.gain; gain > best_gain) {
      best_gain = gain;
      feature = tried;
    }
  }

  // The limit itself is set on every row and every bin.
  const Scale& scale = data.scale(feature);
  profile.reset(runs.size(), scale.last_bin());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const std::uint32_t row : runs[run].rows) {
      profile.add(run, data.bins()(row, feature), data.weights()[row]);
    }
  }
  const auto [division, has_missing, missing_low] = profile.best(least_weight);
  if (!division.found()) return std::nullopt;
  const std::uint8_t bin =
      division.last == scale.last_bin()
          ? scale.last_bin()
          : scale.midway(std::uint8_t(division.first), std::uint8_t(division.last + 1));
  Cut cut{feature, bin, missing_low, true};
  if (!has_missing) {
    double balance = 0;
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      balance +=
          cut.is_low(data.bins()(sample.rows[i], feature)) ? sample.weights[i] : -sample.weights[i];
    }
    cut.missing_low = balance >= 0;
  }
  return cut;
}

}  // namespace etalonic::iei::trees
