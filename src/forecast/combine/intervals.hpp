// What the trial origins say about a forecast: whether to trust it, and how far off it may be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecast/combine/order_statistics.hpp"
#include "forecast/prepare/prepared.hpp"

namespace emmsp::forecasting {

/// A forecast from an earlier origin, with what came to pass. Each array has a horizon of values.
struct Trial {
  const double* forecast = nullptr;
  const double* spread = nullptr;        ///< Null unless the model gives one.
  const double* actual = nullptr;        ///< actual[-1] is the last value that the trial knew.
  const std::uint8_t* filled = nullptr;  ///< Null if the series has no gaps.
};

/// The weight to give the last value: 0 unless repeating it beat the model in the trials.
double guard_weight(std::span<const Trial> trials, int horizon);

/// Pools the trials' errors, scaled by step and by spread, and takes quantiles of them.
class TrialErrors {
 public:
  struct Setting {
    int horizon = 0;
    double guard = 0;
    const double* spread = nullptr;  ///< The forecast's own; null if the trials have none.
    double least_pad = 0;            ///< Keeps a spread of 0 from dividing.
    bool pads_with_spread = false;   ///< A short series' spreads are too noisy to use alone.
  };

  void pool(std::span<const Trial> trials, const Setting& setting);

  [[nodiscard]] bool are_all_zero() const { return typical_ == 0; }

  /// Writes the half-width at each step. Returns false if there are too few errors for the level;
  /// the half-widths are then those of the largest error.
  bool half_widths(double level, std::span<double> widths);

 private:
  void measure(std::span<const Trial> trials, const Setting& setting);
  void weigh_steps(std::span<const Trial> trials, const Setting& setting);

  std::vector<double>
      scores_;  ///< By strip of steps, then trial. 0 where the actual value was filled.
  std::size_t unscored_ = 0;
  double typical_ = 0;
  // By step:
  std::vector<double> error_sums_;
  std::vector<double> counts_;
  std::vector<double> pads_;
  std::vector<double> weights_;
  std::vector<double> units_;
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
  NaiveErrors(const Prepared& data, const Recipe& recipe, int n);

  /// Raises each half-width to t deviations of a drifting walk with a step every `lag` points.
  void widen(double t, std::span<double> widths) const;
};

}  // namespace emmsp::forecasting
