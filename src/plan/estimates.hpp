// From the forecasts of a series' steps to the figures of its rows.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "plan/distribution.hpp"
#include "plan/runs.hpp"

namespace emmsp::plan {

/// The figures of one step or run. One that is past has its actual value in all of them, and one of
/// which nothing is known has NaN.
struct Estimate {
  double point = NAN;
  Distribution distribution = Distribution::exactly(NAN);
  double to_date = 0;   ///< What has happened in it so far.
  double actual = NAN;  ///< What came of it, in a backtest or after a cutoff.
  /// If wanted, the shares of the point besides the base, which is the rest.
  std::vector<double> parts{};
  /// The library's own bounds and quantiles, while nothing has changed them.
  std::vector<double> bounds{};

  static Estimate known(double value) {
    return {value, Distribution::exactly(value), value, value};
  }

  /// The bound or quantile that is `column`-th in a row, and has that probability.
  [[nodiscard]] double bound(std::size_t column, double probability) const {
    return bounds.empty() ? distribution.quantile(probability) : bounds[column];
  }

  /// Becomes that of factor * x + offset.
  void scale(double factor, double offset = 0);

  /// Becomes that of a step of which `share` is over, with `booked` so far.
  void start_from(double booked, double share);
};

using Estimates = std::vector<Estimate>;

/// The rows of a series or a total, in each scenario or by each model.
struct RowEstimates {
  std::vector<Run> runs{};
  std::vector<Estimates> cases{};
  /// For each run, what its chance is taken against: NaN if nothing. Empty if not asked for.
  std::vector<double> above{};
  std::vector<double> below{};
};

/// What is known and forecast of one series.
struct Steps {
  std::span<const double> history{};  ///< Up to the origin, with NaN in the gaps.
  std::span<const Estimate> coming{};
  StepCorrelations correlations{};
};

/// A run's statistic over its known values and its forecasts. The point of a sum or a mean is made
/// of the steps' points, and that of a peak or trough is the median. Without a statistic, the run
/// is one step.
Estimate estimate_of(const Steps& steps, const Run& run, std::optional<Statistic> statistic);

}  // namespace emmsp::plan
