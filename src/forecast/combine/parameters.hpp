// The numbers that place the trials and describe a series to the combiner.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

/// Score: more trials gain next to nothing, and each costs as much as the forecast.
inline constexpr int most_member_trials = 20;
/// Limit: the steps of all trials together, which bounds the board's memory at long horizons.
inline constexpr int most_trial_steps = 25'000;
/// Score: trials start this many times in a horizon.
inline constexpr int trials_in_horizon = 4;
/// Score: a trial needs this part of the history, and this many values, to resemble the forecast.
inline constexpr int history_per_first_trial = 3;
inline constexpr int fewest_values_in_trial = 4;

/// Score: the members' priors are given for this many cycles of history, and change with their
/// logarithm between these limits.
inline constexpr double usual_cycles = 40;
inline constexpr double least_log_cycles = -2.5;
inline constexpr double most_log_cycles = 1.5;

/// Score: the usual change is measured over this many values. Older ones may be of another size.
inline constexpr int changes_averaged = 64;
/// Score: zeros are counted over this many horizons, of at least this many points.
inline constexpr int horizons_for_zeros = 4;
inline constexpr int shortest_horizon_for_zeros = 12;
/// Score: the share of zeros that makes a series sparse. Sub-daily data needs more, since its
/// nights may well be zero.
inline constexpr double sparse_zeros = 0.2;
inline constexpr double sparse_sub_daily_zeros = 0.75;
/// Score: counts that are 0 this often are skewed, so their medians add up to too little.
inline constexpr double skewed_zeros = 0.02;

}  // namespace emmsp::forecasting
