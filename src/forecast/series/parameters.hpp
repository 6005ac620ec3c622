// The numbers of a series' defaults, kind, periods and cycles.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

// Defaults

/// Limit: a year of months, which also suits series that have no dates.
inline constexpr int horizon_without_period = 12;
/// Score: more windows gain nothing, and a fit's time grows with their number.
inline constexpr int ridge_neighbors = 400;
/// Limit: a window takes at most this part of the history, which leaves room for candidates.
inline constexpr int history_per_window = 3;
/// Limit: the least history that gives a window of three values.
inline constexpr int shortest_history = 3 * history_per_window;
/// Limit: a day of seconds may be more than a whole file holds, so backtests do not wait for one.
inline constexpr int longest_awaited_period = 360;
/// Theory: a period needs two whole turns to be compared, and half a turn to be located.
inline constexpr double cycles_for_period = 2.5;
/// Limit: squares of values within this many binary orders of 1 neither overflow nor vanish.
inline constexpr int safe_exponent = 100;
/// Limit: kernels see no number larger than this, so that its square is finite.
inline constexpr double largest_safe_value = 1e100;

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

// Detecting a period

/// Limit: how many of the latest values detection reads.
inline constexpr int detection_span = 20'000;
/// Limit: fewer values cannot show a period of 3.
inline constexpr int fewest_values_to_detect = 8;
/// Score: changes are clipped near the range that leaves out one in this many at each end, with
/// this share of that range as a margin, so that spikes do not decide the correlations.
inline constexpr int changes_per_clipped = 20;
inline constexpr double clipping_margin = 0.25;
/// Limit: changes that vary by less than this share are the rounding errors of a straight line.
inline constexpr double rounding_of_line = 1e-6;
/// Score: each pass averages blocks this many times as long, and needs a lag of as many blocks.
inline constexpr int block_growth = 3;
/// Score: a correlation this strong ends the search, and one this weak is of no use to a forecast.
inline constexpr double conclusive_strength = 0.9;
inline constexpr double least_strength = 0.2;
/// Limit: these keep a correlation, and Fisher's z of it, finite.
inline constexpr double least_overlap_energy = 1e-9;
inline constexpr double greatest_strength = 0.999;
inline constexpr double least_headroom = 1e-3;
/// Theory: Fisher's z of n pairs has a variance of 1 / (n - 3).
inline constexpr int fisher_lost_pairs = 3;
/// Theory: noise should show a period about once in this many series, whatever the lags tried.
inline constexpr double series_per_false_period = 200;
/// Score: the top of a peak lies within this part of the lag beyond its foot.
inline constexpr int lags_per_peak_width = 4;
/// Score: a shorter lag wins with this share of the best one's strength, or with the lesser share
/// if it is like a day beside a week. Its first multiples must keep the last share.
inline constexpr double rival_share = 0.75;
inline constexpr double daily_rival_share = 0.6;
inline constexpr double multiples_share = 0.4;
inline constexpr int shortest_daily_lag = 6;
/// Score: how many multiples of a lag are compared. A long lag's peak is broad, and needs more.
inline constexpr int compared_multiples = 4;
inline constexpr int long_lag = 50;
inline constexpr int compared_multiples_of_long_lag = 16;
/// Score: a multiple replaces a lag if it gains this many standard errors, and this much strength.
inline constexpr double whole_cycle_significance = 1.5;
inline constexpr double whole_cycle_strength = 0.03;

// The cycles of the filter bank

inline constexpr int days_in_week = 7;
inline constexpr int working_days_in_week = 5;
inline constexpr int weeks_in_year = 52;
inline constexpr double days_in_year = 365.25;
/// Limit: the bank cannot read enough points to learn a longer cycle well.
inline constexpr int longest_learnt_period = 360;
/// Limit: an hour with fewer points has too little shape to serve as a period.
inline constexpr int fewest_points_in_hour = 12;
/// Limit: a filter has `most_harmonics` in all. A lone period gets many, and a day beside a week
/// somewhat fewer. Score: a long cycle is smooth, and gains nothing from more than a few.
inline constexpr int harmonics_of_lone_period = 16;
inline constexpr int harmonics_of_day = 10;
inline constexpr int harmonics_of_long_cycle = 6;
/// Score: past these periods a cycle counts as long, alone or beside a second one.
inline constexpr int longest_detailed_period = 100;
inline constexpr int longest_detailed_day = 24;
/// Score: the bank reads this many periods, within these numbers of points. Sub-daily data needs
/// four weeks, and daily data three years.
inline constexpr int periods_read = 4;
inline constexpr int fewest_points_read = 400;
inline constexpr int sub_daily_points_read = 700;
inline constexpr int daily_points_read = 1200;
inline constexpr int most_points_read = 1600;

}  // namespace emmsp::forecasting
