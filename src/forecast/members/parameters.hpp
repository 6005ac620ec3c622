// The members' numbers: their prior weights, and what each one reads.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

#include <array>

#include "core/combination.hpp"

namespace emmsp::forecasting {

// Score: the logarithm of each member's weight before the trials. See MemberPrior.

inline constexpr MemberPrior structural_prior{
    .log_weight = 0.5, .when_sparse = -1, .for_sparse_means = -2};
inline constexpr MemberPrior coarse_prior{
    .log_weight = -1, .per_cycles = 0.7, .for_sparse_means = -2};
inline constexpr MemberPrior analog_prior{.log_weight = -1.1,
                                          .per_cycles = 0.7,
                                          .when_sparse = -0.5,
                                          .for_sparse_means = -3,
                                          .is_overconfident = true};
inline constexpr MemberPrior recent_prior{
    .log_weight = -1.7, .per_cycles = -0.6, .when_sparse = 0.5};
inline constexpr MemberPrior cycle_prior{
    .log_weight = -1.6, .per_cycles = 0.6, .for_sparse_means = -0.5};
inline constexpr MemberPrior long_cycle_prior{
    .log_weight = -0.9, .per_cycles = 0.8, .for_sparse_means = -2};
inline constexpr MemberPrior last_prior{
    .log_weight = -2, .per_cycles = 0.7, .for_sparse_means = -5};

inline constexpr MemberPrior year_ago_prior{
    .log_weight = -2.5, .for_sparse_means = -3, .is_overconfident = true};
inline constexpr MemberPrior long_run_prior{
    .log_weight = -2, .when_sparse = 0.5, .for_sparse_means = 0};

// The analog members

/// Score: the long window is this many short ones, as a week is of days.
inline constexpr int units_in_long_window = 7;
/// Score: a briefer period has too little shape to go by, and no short window has fewer values.
inline constexpr int shortest_window_period = 12;
inline constexpr int shortest_window_unit = 6;
/// Limit: a window is cut to two periods, held between these lengths, which bounds a search's time.
inline constexpr int longest_usual_window = 700;
inline constexpr int longest_window = 2880;
/// Score: a regression on fewer windows only adds noise to `auto`.
inline constexpr int fewest_candidates = 4;

// The structural members

/// Limit: past the first horizon, the bank runs on block means alone. Score: it gains from them on
/// sub-daily data, and past the second.
inline constexpr int longest_bank_horizon = 1000;
inline constexpr int longest_plain_horizon = 400;
/// Score: a long horizon is cut into about this many blocks. They are whole periods if it holds
/// the second number of those.
inline constexpr int blocks_in_horizon = 48;
inline constexpr int periods_for_whole_blocks = 8;
/// Score: the least and the most blocks that the bank reads.
inline constexpr int fewest_blocks = 6;
inline constexpr int blocks_read = 400;
/// Score: each weekday's own shape is used once it has been seen this often.
inline constexpr int cycles_for_own_shape = 3;
/// Score: after a gap, the bank starts further back until one in this many of its points is real.
inline constexpr int points_per_real_value = 8;
/// Score: a level shift counts as recent for two periods, and at least this many points.
inline constexpr int shortest_shift_reach = 12;

/// A variance that is drawn evenly in its logarithm, and is 0 in all but a share of the filters.
struct Spread {
  double low;
  double high;
  double share = 1;
};

// Score: the prior over the filters. The noise and the level's changes add up to a variance of 1.
// The ranges are wide on purpose, and tuning them gains nothing.
inline constexpr Spread level_per_noise{1e-3, 30};
inline constexpr Spread slope_variance{1e-3, 0.5, 0.5};
inline constexpr Spread slope_decay{0.04, 0.3};
inline constexpr Spread drift_variance{1e-3, 30, 0.7};
inline constexpr Spread transient_variance{0.05, 20, 0.5};
inline constexpr Spread transient_decay{0.02, 0.7};
inline constexpr Spread season_variances[2]{{0.1, 100, 0.85}, {0.1, 100, 0.6}};
inline constexpr Spread season_change{0.02, 0.5};
inline constexpr double steepest_falloffs[2]{2.5, 3.5};
/// This many filters have a smooth trend in place of their draw, and as many a steady one. Every
/// other one of them has no season, and the rest take turns with these variances.
inline constexpr int filters_of_special_trend = 4;
inline constexpr double special_seasons[2]{100, 3};
/// The middle two of each kind also have a second season, which is smooth.
inline constexpr double special_second_falloff = 3;
/// Against a noise of 1. A smooth trend's log likelihood starts this far behind.
inline constexpr Spread smooth_slope_variance{1, 1000};
inline constexpr double smooth_damping = 0.85;
inline constexpr float smooth_prior = -5;
inline constexpr Spread steady_level_variance{1e-4, 0.01};
inline constexpr double steady_drift_variance = 100;
/// A filter with a larger season than this clips no error in the first cycle.
inline constexpr double least_awaited_season = 10;
/// Trends are measured against the level's changes and this share of the noise.
inline constexpr double noise_in_trend_unit = 0.05;
inline constexpr float never_jumps = 1e9;
inline constexpr std::array<float, 6> patiences{2, 3, 3, 5, never_jumps, never_jumps};
/// Each aligned run of Sobol points is evenly spread, and the filters skip this many runs.
inline constexpr int skipped_sobol_runs = 3;

// The recent-value members. A memory is the number of cycles over which a weight falls by e.

/// Theory: older values have under 2% of the weight.
inline constexpr int memories_read = 4;
/// Score: `recent` remembers this share of the horizon, or these points on sub-daily data.
inline constexpr double memory_per_step = 0.75;
inline constexpr int shortest_memory_horizon = 12;
inline constexpr double sub_daily_memory = 12;
/// Score: rare sales need a memory long enough to hold a few.
inline constexpr int sales_remembered = 3;
/// Score: the memories of the period and of a day's shape, and of the longer cycles.
inline constexpr double period_memory = 8;
inline constexpr double long_cycle_memory = 4;
/// Score: phases within this part of the period count too, as the hours beside an hour do. A longer
/// cycle has a sharper shape.
inline constexpr int period_per_blur = 24;
inline constexpr int period_per_sharp_blur = 48;

/// Limit: fewer values have no spread to speak of.
inline constexpr int fewest_recent_values = 3;
/// Score: the memory of `long-run`, which reads as many values as a sample holds.
inline constexpr double long_run_memory = 160;
/// Score: `year-ago` needs this many years.
inline constexpr double years_for_year_ago = 1.5;

/// Score: `last` needs this many values to measure its spread.
inline constexpr int values_for_walk = 12;

}  // namespace emmsp::forecasting
