// How far off a point forecast may be, from its errors at the trial origins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecast/classic/order_statistics.hpp"
#include "forecast/prepare/prepared.hpp"

namespace emmsp::forecasting {

/// A forecast from an earlier origin, with what came to pass. Each array has a horizon of values.
struct TrialForecast {
  const double* forecast = nullptr;
  const double* actual = nullptr;
  const std::uint8_t* filled = nullptr;  ///< Null if the series has no gaps.
};

/// Pools the trials' errors, scaled by step, and takes quantiles of them.
class TrialErrors {
 public:
  void pool(std::span<const TrialForecast> trials, int horizon);

  [[nodiscard]] bool are_all_zero() const { return typical_ == 0; }

  /// Writes the half-width at each step. Returns false if there are too few errors for the level;
  /// the half-widths are then those of the largest error.
  bool half_widths(double level, std::span<double> widths);

 private:
  void measure(std::span<const TrialForecast> trials, int horizon);
  void weigh_steps(int horizon);

  std::vector<double>
      scores_;  ///< By strip of steps, then trial. 0 where the actual value was filled.
  std::size_t unscored_ = 0;
  double typical_ = 0;
  // By step:
  std::vector<double> error_sums_;
  std::vector<double> counts_;
  std::vector<double> weights_;
  OrderStatistics order_;
};

/// The size of a naive forecast's errors, for series with too few trials.
struct NaiveErrors {
  int lag = 1;    ///< The errors are the changes over this many points.
  int reach = 1;  ///< How far back the naive forecast copies from.
  int degrees = 0;
  double variance = 0;  ///< About 0, so the drift is part of it.
  double squared_drift = 0;

  /// Over the latest of the first n values.
  NaiveErrors(const Prepared& data, const ModelSettings& settings, int n);

  /// Raises each half-width to t deviations of a drifting walk with a step every `lag` points.
  void widen(double t, std::span<double> widths) const;
};

}  // namespace emmsp::forecasting
