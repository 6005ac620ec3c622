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
/// Theory: a logarithm makes a chance 0 among small counts look like a collapse. So a deeper fall
/// than this, which is to under a third, is no more evidence.
inline constexpr double deepest_fall = 1.25;
/// Score: habits change, so a monthly rule learns from this many days only.
inline constexpr int days_for_monthly_rule = 3 * 365;

// Days that have stood out only once

/// Theory: a day is special if it departs by this many deviations, as this share of all days does,
/// and this share of the holidays of a series' own region.
inline constexpr double special_day_strength = 3;
inline constexpr double special_day_share = 0.005;
inline constexpr double kept_holiday_share = 0.7;
/// Theory: the weights of the accounts of such a day, where a holiday of the series' region has 1.
/// One of another region has a share of its prevalence, and a day beside a holiday a share of that
/// holiday's weight. A day of the series' own keeps its date, keeps its weekday, or never recurs.
inline constexpr double foreign_holiday_share = 0.3;
inline constexpr double beside_holiday_share = 0.25;
inline constexpr double own_date_weight = 0.008;
inline constexpr double own_weekday_weight = 0.003;
inline constexpr double never_again_weight = 0.009;
/// Theory: an account keeps this share of its weight for each ordinary day that it calls special.
inline constexpr double refuted_share = 0.1;
/// Limit: a day that is less likely than this to recur is left to the repair of outliers.
inline constexpr double least_lasting_chance = 0.4;
/// Theory: the 95% interval reaches an outcome that is at least this likely.
inline constexpr double least_doubtful_chance = 0.08;
/// Limit: no day lies further than this from the start of its holiday.
inline constexpr int most_days_moved = 14;
/// Limit: within six years either way, a holiday falls on each date that its rule allows.
inline constexpr int days_showing_rule = 6 * 366;

}  // namespace emmsp::forecasting
