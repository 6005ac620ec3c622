// The numbers of the effects step.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

#include <array>
#include <cstddef>

namespace emmsp::forecasting {

// The history that effects are learnt from

/// Score: the filter's level remembers this many days of sub-daily and of daily data, and this many
/// steps of coarser data. Quarters and years get half as many.
inline constexpr double sub_daily_memory_days = 14;
inline constexpr double daily_memory_days = 42;
inline constexpr int memory_steps = 12;
/// Score: with no factor for the weather, a day's holiday is best told from the hours about it.
inline constexpr double plain_sub_daily_memory_days = 3;
/// Score: effects change, so they are learnt from this many years, or this many points if that is
/// more. A holiday comes only once a year, and needs longer.
inline constexpr double years_for_effects = 3;
inline constexpr int points_for_effects = 2000;
inline constexpr double years_for_holidays = 8;
/// Limit: a table has at most this many rows and cells. Score: neighbouring points of fine data say
/// much the same, so it is thinned toward fewer rows, but to no fewer than this many a day.
inline constexpr int most_table_rows = 24'000;
inline constexpr int usual_table_rows = 14'000;
inline constexpr int most_table_cells = 6'000'000;
inline constexpr int fewest_rows_in_day = 8;
/// Limit: the filter's season must be seen this many times, or too few rows would be left.
inline constexpr double cycles_for_filter = 1.5;
/// Score: the share that the effects explain is measured over this many memories.
inline constexpr double memories_for_explained = 8;
/// Limit: a shorter series may have risen at every step because it is new.
inline constexpr int values_for_meter = 12;
/// Limit: fewer errors than this say nothing of the noise.
inline constexpr int fewest_used_rows = 4;
/// Score: a year that has been seen only once cannot be told from chance.
inline constexpr double years_for_cycle = 1.5;

// The scale of the values

/// Score: effects multiply unless more than this share of the values is negative. On sub-daily
/// data, zeros count too.
inline constexpr double most_negative_share = 0.005;
inline constexpr double most_sub_daily_zero_share = 0.001;
/// Score: before the logarithm is taken, this share of the mean is added, and this many times the
/// share of zeros more.
inline constexpr double least_lift = 0.03;
inline constexpr double lift_per_zero_share = 3;
/// Score: a series whose effects add is measured in this many deviations, which makes them about as
/// large as those that multiply.
inline constexpr double deviations_in_unit = 3;
/// Limit: no effect multiplies by more than e to this power.
inline constexpr double largest_log_gain = 6;
/// Limit: a value that the effects cut to less than this share says nothing about an ordinary day.
inline constexpr double least_informative_gain = 0.05;

// Closures

/// Score: a state is a closure if this share of its values is 0, and chance would do that less
/// often than this. Among many words or frequent zeros, chance has more tries.
inline constexpr double closed_zero_share = 0.95;
inline constexpr double closure_chance = 0.02;
inline constexpr double word_closure_chance = 0.002;
inline constexpr double frequent_zero_share = 0.4;
inline constexpr double sparse_closure_chance = 1e-9;
/// Score: a time of the week is idle after this many zeros in a row, which chance seldom gives.
inline constexpr int weeks_for_idle = 6;

// The regressors

/// Score: a quantity's response may bend at these quantiles of it.
inline constexpr std::array knot_shares{0.05, 0.2, 0.4, 0.6, 0.8, 0.95};
/// Limit: a factor's bounds lie this share of its history's range beyond that range, or at the
/// pool's range without this share at each end. Within them, its fitted response holds.
inline constexpr double range_margin = 0.25;
inline constexpr double pool_range_tail = 0.002;
/// Limit: no quantity counts as further from its median than this many units, so no sum overflows.
inline constexpr double farthest = 1000;
/// Limit: a quantity that varies by less than this share has only been rounded.
inline constexpr double rounding_of_factor = 1e-5;
/// Limit: a long series keeps the pool's unit for a quantity unless its own spread differs by more
/// than this factor.
inline constexpr double most_spread_ratio = 3;
/// Limit: how many of a quantity's values are sampled for its knots.
inline constexpr std::size_t values_for_knots = 1 << 15;
/// Limit: a flag that is on for more than this share of the time marks its events by being off.
inline constexpr double usual_flag_share = 0.8;
/// Limit: the words and holidays that get effects of their own. The others share one.
inline constexpr int most_words = 40;
/// Limit: the regressors are simplified until there are no more than this many.
inline constexpr int most_regressors = 319;
/// Score: a quantity is also smoothed over this many steps, and on sub-daily data these many days.
inline constexpr double smoothing_steps = 4;
inline constexpr std::array smoothing_days{0.25, 1.5};
/// Score: an effect may drift as a random walk. Its steps end this many of the filter's memories
/// before the training does. They are scaled to this size, and a lone series needs this log Bayes
/// factor for them.
inline constexpr std::array drift_ages{1.0, 2.0, 4.0, 8.0, 16.0, 32.0};
inline constexpr double drift_size = 0.3;
inline constexpr double drift_evidence = 10;
/// Limit: a factor that is known only in the past may act up to this many steps later. Its usual
/// course is measured over this many of the filter's cycles or memories.
inline constexpr int past_factor_lags = 8;
inline constexpr int cycles_for_past_factor = 8;
/// Score: harmonics of the year, which has an edge in few places but Christmas, and of the month.
inline constexpr int year_harmonics = 25;
inline constexpr int sub_daily_year_harmonics = 3;
inline constexpr int month_harmonics = 4;
/// Score: harmonics flatten a peak of one week. So a pool of this many weekly series has fewer, and
/// an effect for each week. A lone series would fit its noise with those.
inline constexpr std::size_t fewest_members_for_weeks = 8;
inline constexpr int harmonics_beside_weeks = 6;
inline constexpr int week_effects = 52;
/// Score: the year's harmonics are too smooth for the days from 23 December to 2 January, and
/// cannot follow those from the Thursday before Easter to the Tuesday after.
inline constexpr int first_year_end_day = 23;
inline constexpr int year_end_days = 11;
inline constexpr int easter_days_before = 3;
inline constexpr int easter_days = 6;
/// Score: a holiday may be felt for this many days before it. In weeks and months, it is the week
/// before and each of the two after.
inline constexpr int run_up_days = 10;

// Coming values past a factor's bounds

/// Limit: a response goes on to half the lowest and twice the highest value of a positive quantity,
/// but for no more than this many times the width of the bounds. It stays level from there on, so
/// that a deeper price cut never sells less.
inline constexpr double plausible_ratio = 2;
inline constexpr double most_plausible_widths = 6;
/// Limit: the same for any other number, in widths. A discount of up to 10 may be taken to 30. One
/// that is out by the second number is no plan, but another unit or a code for a missing value, and
/// stays at the bound.
inline constexpr double plausible_widths = 1.25;
inline constexpr double absurd_widths = 14;
/// Theory: a slope goes on only if it is this many standard errors from 0, and is shrunk by that.
inline constexpr double least_slope_strength = 2.5;
/// Limit: the most that this adds to an effect, which is about eightfold if effects multiply.
inline constexpr double largest_extrapolation = 2;
/// Theory: the slope may change by this share where no value has been. Where the response stops,
/// the 80% interval reaches to where it would have gone, up to the limit of the last deviation.
inline constexpr double doubt_of_extrapolated = 0.2;
inline constexpr double doubt_of_held = 0.8;
inline constexpr double largest_far_doubt = 1;

// The priors

/// Score: the first guess at the variance of a main effect, and at that of any other. A series'
/// departure from its pool starts at this share of those.
inline constexpr double first_main_variance = 0.25;
inline constexpr double first_detail_variance = 0.01;
inline constexpr double first_departure_share = 0.25;
/// Score: a series may be unlike its pool. So its rows are weighed with this share of the first
/// guesses added to the pool's variances, or its own effects would be taken for outliers.
inline constexpr double unlike_share = 0.1;
/// Score: a variance is estimated as if half an effect more had this tiny size, which keeps it
/// above 0.
inline constexpr double prior_effects = 0.5;
inline constexpr double least_shared_variance = 1e-4;
inline constexpr double least_departure_variance = 1e-5;
/// Theory: the effects of words and holidays have heavy tails, as of Student's t with this many
/// degrees of freedom.
inline constexpr double word_degrees = 2;
/// Limit: a group with fewer determined effects than this keeps its variance.
inline constexpr double least_determined = 1e-3;
/// Limit: rounds of reweighting the rows, and of updating the variances.
inline constexpr int robust_solves = 1;
inline constexpr int variance_updates = 8;
/// Theory: a factor needs this log Bayes factor, which chance gives to about one in twenty. A
/// series needs more to go against its pool, or to get working days that nobody asked for.
inline constexpr double least_evidence = 2;
inline constexpr double strong_evidence = 5;
/// Theory: a series' noise is estimated as if it also had this many rows with its pool's.
inline constexpr double prior_noise_rows = 2;
/// Limit: with this many rows for each effect, fitting them barely shrinks the residuals.
inline constexpr double rows_per_effect = 3;

// The pool

/// Limit: the series in a pool, those of them that set its variances, and the bytes that those
/// take.
inline constexpr std::size_t pool_members = 512;
inline constexpr std::size_t core_members = 128;
inline constexpr std::size_t core_bytes = 40'000'000;
/// Limit: the bytes of a pool's fits that are kept for other calls.
inline constexpr std::size_t kept_fit_bytes = 40'000'000;
/// Score: a table without factors or holidays needs this many series to teach anything.
inline constexpr int fewest_members_for_cycle = 4;
/// Score: about this many siblings shape a series' prior, in a pool of at least this many.
inline constexpr int usual_siblings = 8;
inline constexpr int fewest_members_for_siblings = 4;
/// Score: the last of those has e to the minus this of the first one's weight.
inline constexpr float sibling_falloff = 2;
inline constexpr int sibling_updates = 2;
/// Score: a series may differ from its siblings by at least this share of the pool's variance.
inline constexpr double least_sibling_share = 0.15;
/// Limit: a sibling with less weight than this is not named.
inline constexpr double least_named_weight = 0.02;

// Out and back

/// Score: the share of the siblings' year that is taken out of a series that is long enough for the
/// members to learn the rest.
inline constexpr double long_series_cycle_share = 0.8;
/// Theory: before its own values speak, a series has all of its siblings' year, give or take this.
/// A lesser share than the last is taken for none.
inline constexpr double cycle_share_deviation = 0.3;
inline constexpr double least_cycle_share = 0.1;
/// Score: on sub-daily data the analog members see the factors too. The share of their effects that
/// is taken out is this many times the share of the errors that they explain, and at least this.
inline constexpr double share_per_explained = 2;
inline constexpr double least_sub_daily_share = 0.4;
/// Score: an effect's doubt has this share of its posterior variance, and this share of its size.
inline constexpr double doubt_of_variance = 0.3;
inline constexpr double doubt_of_size = 0.15;
/// Score: a step's mean gains more than its median, by a slope for each unit of the logarithm of
/// its effects. Before a series' own values speak, that slope is 0, give or take this. Limit: the
/// gain.
inline constexpr double mean_slope_deviation = 0.3;
inline constexpr double largest_mean_gain = 2;
/// Score: the analog members are told of a day whose squared effect is this share of the noise's.
inline constexpr double least_holiday_level = 0.25;
/// Limit: on sub-daily data, an effect is reported at the mean level of this many latest cycles.
inline constexpr int cycles_of_recent_level = 4;
/// Score: a holiday that departs by this many deviations shows that the series keeps special days.
inline constexpr double clear_holiday = 2;

// How long learning may lag, so that a backtest's origins can share their trials

/// Limit: at most this part of the history waits, and no more than these weeks.
inline constexpr unsigned history_per_wait = 16;
inline constexpr int weeks_waited = 4;
inline constexpr int sub_daily_weeks_waited = 8;
/// Score: the effects of factors on sub-daily data drift too fast for that.
inline constexpr double sub_daily_factor_weeks_waited = 1;
/// Score: a change larger than all of this many before it is learnt from at once.
inline constexpr int changes_compared = 28;
/// Limit: so are this many of a factor's first changes, which are its first three events.
inline constexpr std::size_t first_factor_changes = 6;

}  // namespace emmsp::forecasting
