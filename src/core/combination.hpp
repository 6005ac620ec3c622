// What the combiner is asked, and what it reports. Plain data, valid on any device.
#pragma once

#include <cstdint>

namespace emmsp {

inline constexpr int most_members = 12;

/// All that the combiner knows of a member besides its forecasts.
struct Standing {
  double prior = 0;        ///< The log of its weight before the trials.
  double per_cycles = 0;   ///< What that gains with the log of the cycles seen,
  double when_fine = 0;    ///< on data with many points a period,
  double when_sparse = 0;  ///< and on sparse counts.
  double mean_prior = 0;   ///< In place of all those, when the means of sparse counts are combined.
  /// Its spreads come from fitted values, so the trials rescale them in full.
  bool is_overconfident = false;
};

/// An earlier origin, whose forecasts are compared with what followed.
struct TrialRow {
  int row = 0;
  int origin = 0;
};

/// What a special day does to one step: an ordinary value v becomes gain * v + offset, and the
/// spread about the median grows by `widening`.
struct StepChange {
  double gain = 1;
  double offset = 0;
  double widening = 1;
};

/// One forecast to combine. Rows number the (series, origin) pairs on the board.
struct Combination {
  int series = 0;
  int origin = 0;
  int horizon = 1;
  int row = 0;
  int first_trial = 0;  ///< Its trials are listed from here on, latest first.
  int trials = 0;
  int spacing = 1;          ///< Between trial origins.
  double log_cycles = 0;    ///< See Standing::per_cycles.
  double lowest = 0;        ///< No quantile of any member counts as lower, or...
  double highest = 0;       ///< ...as higher.
  double usual_change = 0;  ///< The mean absolute change between recent neighbouring values.
  bool is_fine = false;
  bool is_sparse = false;
  bool is_whole = false;    ///< Every value so far is a whole number.
  bool gives_mean = false;  ///< The point forecast is the mean, and not the median.
  /// Where its output starts: a horizon of point forecasts, then one for each quantile.
  std::int64_t first_output = 0;
  std::int64_t first_change = -1;  ///< Where its horizon of StepChange starts, if it has any.
  // For a summary, whose output is laid out likewise, with a value for each run of steps.
  int summary_step = 0;
  std::int64_t first_summary = 0;
};

struct Verdict {
  bool has_forecast = false;         ///< If no member had one, the last value stands in.
  int shift_position = -1;           ///< Where a level shift was accepted, if one was.
  float weights[most_members] = {};  ///< Each member's mean share of the point forecast.
  /// For a summary: how the trials' errors correlate, at neighbouring steps and within a run.
  float neighbor_correlation = 0;
  float run_correlation = 0;
};

}  // namespace emmsp
