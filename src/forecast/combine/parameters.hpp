// The numbers that place the trials and describe a series to the combiner.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

/// Score: the near horizon is a year of months, four weeks of days, or a day of finer points up to
/// this many, and at most this part of the history.
inline constexpr int usual_near_horizon = 12;
inline constexpr int near_weeks_of_days = 4;
inline constexpr int longest_near_horizon = 96;
inline constexpr int history_per_near_horizon = 3;

/// Score: more trials gain next to nothing, and each costs as much as the forecast. Those past the
/// near horizon of sub-daily data cost most, and fewer do as well there.
inline constexpr int most_member_trials = 20;
inline constexpr int most_far_trials = 12;
/// Limit: the steps of all trials together, which bounds the slot table's memory at long horizons.
inline constexpr int most_trial_steps = 25'000;
/// Score: trials start this many times in a horizon.
inline constexpr int trials_in_horizon = 4;
/// Score: what counts is how far back they reach, so closer ones than this add only time. They are
/// closer only if a horizon would otherwise hold fewer than this many.
inline constexpr int least_trial_spacing = 6;
inline constexpr int fewest_trials_in_horizon = 2;
/// Score: a trial needs this part of the history, and this many values, to resemble the forecast.
inline constexpr int history_per_first_trial = 3;
inline constexpr int fewest_values_in_trial = 4;

/// Score: the members' priors are given for this many cycles of history, and change with their
/// logarithm between these limits.
inline constexpr double usual_cycles = 40;
inline constexpr double least_log_cycles = -2.5;
inline constexpr double most_log_cycles = 1.5;

/// Limit: the values' common divisor is sought while the largest is at most this many of it, and
/// they are its multiples to this share of the largest. Finer steps are lost in rounding.
inline constexpr double most_grains = 1e5;
inline constexpr double grain_tolerance = 1e-9;
/// Limit: rounding to a divisor this much smaller than the largest value does no harm.
inline constexpr double fewest_fine_grains = 30;
/// Theory: a series that has come back this often to exactly its highest value, and never passed
/// it, has a ceiling there. So has one that is only ever 0 or one other value, after this many.
inline constexpr int visits_to_ceiling = 10;
inline constexpr int values_for_two_states = 12;

/// Score: the usual change is measured over this many values. Older ones may be of another size.
inline constexpr int changes_averaged = 64;
/// Score: zeros are counted over this many near horizons.
inline constexpr int horizons_for_zeros = 4;

/// Score: the share of zeros that makes a series sparse. Sub-daily data needs more, since its
/// nights may well be zero.
inline constexpr double sparse_zeros = 0.2;
inline constexpr double sparse_sub_daily_zeros = 0.75;
/// Score: counts that are 0 this often are skewed, so their medians add up to too little.
inline constexpr double skewed_zeros = 0.02;

}  // namespace emmsp::forecasting
