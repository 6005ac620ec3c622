#include "forecast/series/seasonality.hpp"

#include <algorithm>

#include <cmath>
#include "calendar/stamp.hpp"
#include "core/limits.hpp"

namespace emmsp::forecasting {
namespace {

using calendar::Frequency;

Seasonality with_one_period(int period) {
  const int harmonics =
      std::min(period / 2, period > longest_detailed_period ? harmonics_of_long_cycle
                                                            : harmonics_of_lone_period);
  return {period,
          0,
          0,
          {{{1.0 * period, harmonics}}},
          std::clamp(periods_read * period, fewest_points_read, most_points_read)};
}

Seasonality with_two_periods(int period, int second) {
  if (period > longest_detailed_day) {
    return {period,
            second,
            0,
            {{{1.0 * period, harmonics_of_long_cycle}}},
            std::clamp(periods_read * period, sub_daily_points_read, most_points_read)};
  }
  const Cycles cycles{{{1.0 * period, std::min(period / 2, harmonics_of_day)},
                       {1.0 * second, std::min(second / 2, harmonics_of_long_cycle)}}};
  return {period, second, 0, cycles, sub_daily_points_read};
}

Seasonality with_week_and_year(int week) {
  return {week,
          0,
          weeks_in_year * week,
          {{{1.0 * week, week / 2}, {days_in_year * week / days_in_week, harmonics_of_long_cycle}}},
          daily_points_read,
          static_cast<int>(std::lround(days_in_year * week / days_in_week))};
}

/// In points, or 0 unless an hour holds at least a dozen.
int hour_of(Frequency frequency) {
  const bool divides =
      frequency.unit == Frequency::Unit::fixed && calendar::one_hour % frequency.count == 0;
  return divides && calendar::one_hour / frequency.count >= fewest_points_in_hour
             ? static_cast<int>(
                   std::min<std::int64_t>(calendar::one_hour / frequency.count, limits::points))
             : 0;
}

}  // namespace

Seasonality seasonality_of(const Input& input, const ModelSettings& settings, int n) {
  const Frequency frequency = input.frequency;
  const int period = settings.periods()[0];
  const int second = settings.periods()[1];
  const auto calendar_may_choose = [&](int usual) {
    return second == 0 && (period == usual || !input.periods);
  };
  if (frequency == Frequency{Frequency::Unit::fixed, calendar::one_week} &&
      calendar_may_choose(weeks_in_year)) {
    return {weeks_in_year,
            0,
            0,
            {{{days_in_year / days_in_week, harmonics_of_lone_period}}},
            fewest_points_read,
            weeks_in_year};
  }
  if (frequency == Frequency{Frequency::Unit::fixed, calendar::one_day} &&
      calendar_may_choose(days_in_week)) {
    return with_week_and_year(days_in_week);
  }
  if (frequency.unit == Frequency::Unit::business_days &&
      calendar_may_choose(working_days_in_week)) {
    return with_week_and_year(working_days_in_week);
  }
  if (period == 0) return {};
  if (second == 0) return with_one_period(period);

  Seasonality seasonality = with_two_periods(period, second);
  const int hour = hour_of(frequency);
  if (period <= longest_learnt_period || hour == 0 || hour >= period) return seasonality;
  if (n < cycles_for_period * period) return with_one_period(hour);
  seasonality.cycles = {{{1.0 * hour, harmonics_of_long_cycle}}};
  return seasonality;
}

}  // namespace emmsp::forecasting
