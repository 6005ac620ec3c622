// The numbers that find special days and measure their effects.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

// Departures from ordinary days

/// Score: habits change, so dates are learnt from about the last eight years.
inline constexpr int weeks_learnt_from = 8 * 53;
/// Limit: eight weeks of days show a day of each month twice.
inline constexpr int fewest_stretches_for_dates = 56;
/// Score: this share of the mean is added before a logarithm is taken, which keeps zeros finite.
inline constexpr double lift_of_logarithm = 0.1;
/// Score: an ordinary value is the median of the like ones this many weeks before and after.
inline constexpr int like_values_each_side = 3;
/// Score: like values that spread this many times as far as usual lie across a season's edge.
inline constexpr double ranges_at_edge = 3;
/// Theory: the median and the ninth decile of the size of a standard normal value.
inline constexpr double normal_median_size = 0.6745;
inline constexpr double large_size_share = 0.9;
inline constexpr double normal_large_size = 1.645;
/// Limit: a median under this share of the deviation means that most departures are exactly 0.
inline constexpr double least_median_share = 1e-3;
/// Score: neighbouring days' correlation is measured within this many deviations, and is capped so
/// that a run of special days is not explained away.
inline constexpr double deviations_for_correlation = 2;
inline constexpr double most_neighbor_correlation = 0.8;
/// Theory: an occasion's scatter is estimated as if it also had this many ordinary occurrences.
inline constexpr double prior_occurrences = 2;
/// Score: the most that a special day widens an interval.
inline constexpr double most_widening = 3;
/// Limit: overlapping effects settle within a few sweeps.
inline constexpr int final_sweeps = 5;
/// Limit: a shape through the day has at most half-hourly parts. Two weeks show the day's length.
inline constexpr int most_parts_of_day = 48;
inline constexpr int days_showing_length = 14;
/// Limit: an effect is reported at the mean level of this many of the latest weeks.
inline constexpr int weeks_of_recent_level = 8;

// Recurring dates

/// Limit: more than any country's holidays and the days beside them.
inline constexpr int most_dates = 40;
/// Theory: in standard errors. Some 2,000 rules are tried, so chance alone reaches 4 in one series
/// of ten, and the first date must do much better. A series that has one is likely to have more.
inline constexpr double first_date_strength = 5.25;
inline constexpr double further_date_strength = 4;
/// Theory: about this many rules pick different pairs of days. Judged by the series' own spikes,
/// its dates together must be less likely than the first chance. Score: and each one than the
/// second.
inline constexpr double distinct_rules = 1000;
inline constexpr double dates_chance = 3e-3;
inline constexpr double further_date_chance = 2e-3;
/// Score: a spike of this share of a day's departure is as good as it.
inline constexpr double like_spike_share = 0.85;
/// Theory: Jeffreys' prior for the rate of spikes larger than any seen.
inline constexpr double unseen_spikes = 0.5;
/// Score: the effect of a date that was seen only once is shrunk by this share.
inline constexpr double doubt_of_lone_date = 0.1;
/// Theory: a logarithm makes a chance 0 among small counts look like a collapse. So a deeper fall
/// than this, which is to under a third, is no more evidence.
inline constexpr double deepest_fall = 1.25;
/// Score: habits change, so a monthly rule learns from this many days only.
inline constexpr int days_for_monthly_rule = 3 * 365;

}  // namespace emmsp::forecasting
