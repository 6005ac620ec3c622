// The numbers that repair a series' values.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

/// Limit: in a closure, every this many points are guessed, and count as readings.
inline constexpr int closed_points_per_guess = 100;

/// Score: a value is compared with these ranks among the earlier values and jumps, so that a few
/// earlier outliers do not excuse it.
inline constexpr int rank_of_extreme = 3;
inline constexpr int rank_of_large_jump = 5;
/// Score: an outlier jumps this many times as far as a large jump.
inline constexpr double outlier_jumps = 3;
/// Score: fewer changes say too little of the jumps to judge by. Among rare sales, that takes a
/// dozen.
inline constexpr int moves_before_judging = 23;
/// Score: a value is no outlier if one with this share of its jump comes within this many cycles,
/// before or after.
inline constexpr double recurring_share = 1.0 / 3;
inline constexpr int cycles_for_recurrence = 2;
/// Score: a longer run of outliers is a new level.
inline constexpr int longest_run_of_outliers = 2;

}  // namespace emmsp::forecasting
