// What the combiner is asked, and what it reports. Plain data, valid on any device.
#pragma once

#include <cstdint>

#include "core/distribution.hpp"

namespace emmsp {

inline constexpr int most_members = 12;

/// All that the combiner knows of a member besides its forecasts.
struct MemberPrior {
  double log_weight = 0;   ///< The log of its weight before the trials.
  double per_cycles = 0;   ///< What that gains with the log of the cycles seen,
  double when_sparse = 0;  ///< and on sparse counts.
  double for_sparse_means =
      0;  ///< In place of all those, when the means of sparse counts are combined.
  /// Its spreads come from fitted values or ignore the step, so the trials rescale them in full.
  bool is_overconfident = false;
};

/// An earlier origin, whose forecasts are compared with what followed.
struct TrialRow {
  int row = 0;
  int origin = 0;
};

/// What the effects do to one step: an ordinary value v becomes gain * v + offset, and the spread
/// about the median grows by `widening`.
struct StepChange {
  double gain = 1;
  double offset = 0;
  double widening = 1;
  /// The effects are only estimates, with a deviation of doubt + doubt_share * |v| at the median.
  double doubt = 0;
  double doubt_share = 0;
  double mean_gain = 1;  ///< Large effects scatter upward, so the mean gains this much more.
  double ordinary = 0;   ///< A result: the point forecast before the change.
};

/// The values that a series can take, as far as its history and the user's limits say.
struct Support {
  double lowest = 0;
  double highest = 0;
  /// The same for the members, whose values lack the effects and so may lie beyond those two.
  double lowest_ordinary = 0;
  double highest_ordinary = 0;
  /// Every value so far is a multiple of grain / grain_parts. The grain is 0 if there is none.
  double grain = 0;
  double grain_parts = 1;
  double usual_change = 0;  ///< The mean absolute change between recent neighbouring values.
  /// 1 if the series has only risen, -1 if it has only fallen, and else 0. Its median and mean then
  /// go on from `last` in that direction, and so do all quantiles if `surely_monotone`.
  int direction = 0;
  bool surely_monotone = false;
  double last = 0;
  /// The kernels see the caller's values negated, and their output turns that back.
  bool is_negated = false;
};

/// One forecast to combine. Rows number the (series, origin) pairs in the slot table.
struct Combination {
  int series = 0;
  int origin = 0;
  int horizon = 1;  ///< Of the members' forecasts.
  int steps = 1;    ///< The first so many of those are wanted.
  int row = 0;
  int first_trial = 0;  ///< Its trials are listed from here on, latest first.
  int trials = 0;
  int spacing = 1;        ///< Between trial origins.
  int periods[2] = {};    ///< The series' period and a multiple of it, or 0.
  double log_cycles = 0;  ///< See MemberPrior::per_cycles.
  Support support{};

  bool is_sparse = false;
  bool gives_mean = false;             ///< The point forecast is the mean, and not the median.
  bool measures_correlations = false;  ///< Without a summary too.
  int summary_step = 0;                ///< The steps in each run of a summary, or 0 without one.
  /// If not 0, a forecast of this many steps has been combined already, and replaces the first
  /// ones.
  int near_steps = 0;
  std::int64_t first_near = 0;     ///< Where that forecast's Slot starts.
  std::int64_t first_step = 0;     ///< Where its own Slot of `steps` starts.
  std::int64_t first_change = -1;  ///< Where its `steps` of StepChange start, if it has any.
  /// Where its output starts: a point forecast for each step or run, then as many for each
  /// quantile.
  std::int64_t first_output = 0;
};

/// The weight of a near forecast of `near_steps` at one of its steps. It has the first half to
/// itself, and then fades into the far one.
constexpr double near_share(int step, int near_steps) {
  return 2 * step < near_steps ? 1 : 2.0 * (near_steps - step) / (near_steps + 1);
}

struct Diagnostics {
  bool has_forecast = false;         ///< If no member had one, the last value stands in.
  int shift_position = -1;           ///< Where a level shift was accepted, if one was.
  float weights[most_members] = {};  ///< Each member's mean share of the point forecast.
  /// If they were measured: the mean correlation of the trials' errors within runs of each length.
  float correlations[run_lengths] = {};
};

}  // namespace emmsp
