#include "calendar/stamp.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>

namespace emmsp::calendar {
namespace {

date::sys_days day_of(Stamp stamp) { return date::sys_days(date::days(floor_div(stamp, one_day))); }

constexpr int last_sunday = 5;

/// The first, second or last Sunday of a month.
struct Sunday {
  int number;
  int month;
};

struct SummerTime {
  int first_year;
  int last_year;
  Sunday start;
  Sunday end;
};

constexpr std::array<SummerTime, 8> summer_times{{
    {1981, 1995, {last_sunday, 3}, {last_sunday, 9}},        // Europe
    {1996, last_year, {last_sunday, 3}, {last_sunday, 10}},  // Europe
    {1967, 1986, {last_sunday, 4}, {last_sunday, 10}},       // The US and Canada
    {1987, 2022, {1, 4}, {last_sunday, 10}},                 // The same until 2006, and Mexico
    {2007, last_year, {2, 3}, {1, 11}},                      // The US and Canada
    {1996, 2007, {last_sunday, 10}, {last_sunday, 3}},       // Australia
    {2008, last_year, {1, 10}, {1, 4}},                      // Australia
    {2007, last_year, {last_sunday, 9}, {1, 4}},             // New Zealand
}};

}  // namespace

std::optional<Stamp> midnight(Date date) {
  // The library's fields are narrow, and would wrap.
  if (date.year < 1 || date.year > last_year || date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > 31) {
    return std::nullopt;
  }
  const auto day = date::year(date.year) / date.month / date.day;
  if (!day.ok()) return std::nullopt;
  return date::sys_days(day).time_since_epoch().count() * one_day;
}

std::optional<Stamp> ordinal_day(int year, int day) {
  const auto start = midnight({year, 1, 1});
  if (!start || day < 1 || day > 337 + days_in_month(year, 2)) return std::nullopt;
  return *start + (day - 1) * one_day;
}

std::optional<Stamp> week_start(int year, int week) {
  const auto in_first_week = midnight({year, 1, 4});
  if (!in_first_week || week < 1 || week > 53) return std::nullopt;
  return *in_first_week - weekday(*in_first_week) * one_day + (week - 1) * one_week;
}

Date date_of(Stamp stamp) {
  const date::year_month_day day(day_of(stamp));
  return {static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
          static_cast<int>(static_cast<unsigned>(day.day()))};
}

int days_in_month(int year, int month) {
  return static_cast<int>(static_cast<unsigned>((date::year(year) / month / date::last).day()));
}

int weekday(Stamp stamp) {
  return static_cast<int>(date::weekday(day_of(stamp)).iso_encoding()) - 1;
}

bool clocks_may_change(Stamp stamp, ClockChange change) {
  // They change at 01:00 to 03:00, and some files name an hour by its end.
  if (time_of_day(stamp) < one_hour || time_of_day(stamp) >= 4 * one_hour || weekday(stamp) != 6)
    return false;
  const Date date = date_of(stamp);
  const auto is = [&](Sunday sunday) {
    return date.month == sunday.month &&
           (sunday.number == last_sunday ? date.day + 7 > days_in_month(date.year, date.month)
                                         : (date.day + 6) / 7 == sunday.number);
  };
  return std::any_of(summer_times.begin(), summer_times.end(), [&](const SummerTime& rule) {
    return date.year >= rule.first_year && date.year <= rule.last_year &&
           is(change == ClockChange::forward ? rule.start : rule.end);
  });
}

}  // namespace emmsp::calendar
