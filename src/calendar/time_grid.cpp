#include "calendar/time_grid.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/message.hpp"

namespace emmsp::calendar {
namespace {

std::int64_t business_day_number(Stamp stamp) {
  return 5 * floor_div(stamp - first_monday, one_week) + std::min(weekday(stamp), 4);
}

Stamp business_day_start(std::int64_t number) {
  const std::int64_t week = floor_div(number, 5);
  return first_monday + week * one_week + (number - 5 * week) * one_day;
}

/// Counts the open points from the first Monday of 1970.
std::int64_t open_number(const OpenTimes& times, Stamp stamp) {
  const auto after = std::upper_bound(times.begin(), times.end(), stamp - start_of_week(stamp));
  return floor_div(stamp - first_monday, one_week) * std::ssize(times) + (after - times.begin()) -
         1;
}

Stamp open_start(const OpenTimes& times, std::int64_t number) {
  const std::int64_t week = floor_div(number, std::ssize(times));
  if (week > end_of_calendar / one_week) return end_of_calendar;
  return first_monday + week * one_week + times[number - week * std::ssize(times)];
}

SharedCalendar calendar_of(const TimeGrid& grid) {
  if (grid.periods) return grid.periods;
  const std::span<const Stamp> origin(&grid.origin, 1);
  return grid.frequency.unit == Frequency::Unit::half_months ? fit_half_months(origin)
                                                             : fit_week_periods(origin);
}

}  // namespace

Stamp day_in_month(std::int64_t number, DayOfMonth rule) {
  if (number < 12 || number / 12 > last_year) return end_of_calendar;
  const auto month = date::year(static_cast<int>(number / 12)) / static_cast<int>(number % 12 + 1);
  const date::day of_month = std::min(date::day(rule.day), (month / date::last).day());
  const Stamp day = date::sys_days(month / of_month).time_since_epoch().count() * one_day;
  if (!rule.weekday_only || !is_weekend(day)) return day;
  return day + (rule.day > 15 ? 4 - weekday(day) : 7 - weekday(day)) * one_day;
}

Stamp TimeGrid::at(std::int64_t index) const {
  Stamp stamp = end_of_calendar;
  if (open) {
    stamp = open_start(*open, open_number(*open, origin) + index);
  } else if (frequency.unit == Frequency::Unit::business_days) {
    const std::int64_t number = business_day_number(origin) + index;
    if (number < end_of_calendar / one_day)
      stamp = business_day_start(number) + time_of_day(origin);
  } else if (frequency.unit == Frequency::Unit::months) {
    stamp = day_in_month(month_number(date_of(origin)) + index * frequency.count, day_of_month) +
            time_of_day(origin);
  } else if (frequency.has_own_calendar()) {
    const SharedCalendar own = calendar_of(*this);
    stamp = own->day_of(own->number_of(origin) + index) + time_of_day(origin);
  } else if (index <= (end_of_calendar - origin) / frequency.count) {
    stamp = origin + index * frequency.count;
  }
  if (stamp >= end_of_calendar) {
    throw MessageError(Error::Kind::data,
                       "the dates would run past the year 9999; use a shorter horizon");
  }
  return stamp;
}

void TimeGrid::fill(std::int64_t first, std::span<Stamp> stamps) const {
  if (stamps.empty()) return;
  // The last point is within the calendar, so the others need no check.
  stamps.back() = at(first + std::ssize(stamps) - 1);
  if (!open && frequency.unit == Frequency::Unit::months) {
    const std::int64_t month = month_number(date_of(origin));
    const Stamp clock = time_of_day(origin);
    for (Stamp& stamp : stamps)
      stamp = day_in_month(month + first++ * frequency.count, day_of_month) + clock;
    return;
  }
  const bool is_even = !open && frequency.unit == Frequency::Unit::fixed;
  for (Stamp& stamp : stamps) stamp = is_even ? origin + first++ * frequency.count : at(first++);
}

std::int64_t TimeGrid::index_of(Stamp stamp) const {
  if (open) return open_number(*open, stamp) - open_number(*open, origin);
  if (frequency.unit == Frequency::Unit::business_days) {
    return business_day_number(stamp) - business_day_number(origin);
  }
  if (frequency.unit == Frequency::Unit::months) {
    return floor_div(month_number(date_of(stamp)) - month_number(date_of(origin)), frequency.count);
  }
  if (frequency.has_own_calendar()) {
    const SharedCalendar own = calendar_of(*this);
    return own->number_of(stamp) - own->number_of(origin);
  }
  return floor_div(stamp - origin, frequency.count);
}

bool TimeGrid::is_closed(Stamp stamp) const {
  if (open) return stamp - open_start(*open, open_number(*open, stamp)) >= frequency.count;
  return frequency.unit == Frequency::Unit::business_days && is_weekend(stamp);
}

Seasons TimeGrid::seasons() const {
  if (!open) return calendar::seasons(frequency);
  std::array<int, 7> per_day{};
  for (const Stamp time : *open) ++per_day[time / one_day];
  const int day = *std::max_element(per_day.begin(), per_day.end());
  const auto week = static_cast<int>(open->size());
  // Days of different lengths make no daily cycle in points.
  const bool has_day =
      day > 1 && day < week && day * std::count(per_day.begin(), per_day.end(), day) == week;
  return {Seasons::Source::implied, has_day ? std::vector{day, week} : std::vector{week}};
}

}  // namespace emmsp::calendar
