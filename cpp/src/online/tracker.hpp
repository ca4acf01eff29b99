#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "online/filter.hpp"
#include "online/scaler.hpp"

namespace etalonic::online {

/// Throws InputError for a value out of range, or one that the law has no use for.
void validate(const nn::OnlineOptions& options);
void require_one_quantity(const nn::Ensemble& trained);

/// Runs a few filters side by side on unscaled samples, and trusts each by its recent errors.
class Tracker {
 public:
  struct Member {
    Filter filter;
    double prior_share = 1;
    double quick_loss = 0, slow_loss = 0;  ///< Mean squared errors over two spans.
    double output = 0;
  };

  /// From nothing.
  Tracker(std::size_t inputs, const nn::OnlineOptions& options);
  /// From trained networks, whose scaling stays.
  Tracker(const nn::Ensemble& trained, const nn::OnlineOptions& options);
  /// From its parts. There is a scaler for each input and then one for the result.
  Tracker(std::vector<Member> members, std::vector<Scaler> scalers, bool rescales,
          std::uint64_t results);

  /// The inputs must be finite, and stay in place until learn().
  double predict(std::span<const double> inputs) noexcept;
  /// Learns the result that the last prediction should have been.
  void learn(double result) noexcept;

  /// Networks that predict what it would now.
  nn::Ensemble ensemble() const;

  const std::vector<Member>& members() const noexcept { return members_; }
  const std::vector<Scaler>& scalers() const noexcept { return scalers_; }
  bool rescales() const noexcept { return rescales_; }
  std::uint64_t results() const noexcept { return results_; }
  bool has_learned() const noexcept { return results_ > 0 || !rescales_; }

 private:
  double output_scale() const noexcept;
  void score(double result) noexcept;
  void rescale(double result) noexcept;
  void renew() noexcept;

  std::vector<Member> members_;
  std::vector<Scaler> scalers_;
  bool rescales_;
  std::uint64_t results_;
  std::span<const double> inputs_;
  std::vector<double> scaled_;
  double trust_ = 1;  ///< Below 1 when an input of the last prediction was an outlier.
};

}  // namespace etalonic::online
