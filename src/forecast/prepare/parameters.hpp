// The numbers that tell a series' kind, and repair its values.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

// The kind of series

/// Limit: a series is negated once one sign has this majority, which noise about 0 soon never has.
inline constexpr int majority_to_turn = 3;
/// Theory: five values that have no trend are in ascending order once in 120 times.
inline constexpr int moves_for_direction = 4;
/// Score: a last move of this many times the whole range before it is more likely a slip of the
/// pen.
inline constexpr double ranges_in_slip = 5;
/// Limit: two values after the zeros may be an outlier, and have no spread to forecast by.
inline constexpr int values_for_launch = 3;
/// Theory: zeros at the start are left out if a steady rate would give so many with less than this
/// chance, and until a later pause is this part of their length.
inline constexpr double chance_of_launch = 1e-3;
inline constexpr int pauses_in_idle_start = 2;
/// Score: negative values are returns if they are at most one more than this share of at least this
/// many values, and add up to at most the last share of the others.
inline constexpr double most_returns_share = 0.03;
inline constexpr int values_for_returns = 20;
inline constexpr double most_returned_share = 0.1;

// Outliers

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
