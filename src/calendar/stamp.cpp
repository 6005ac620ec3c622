#include "calendar/stamp.hpp"

#include <date/date.h>

namespace emmsp::calendar {
namespace {

date::sys_days day_of(Stamp stamp) { return date::sys_days(date::days(floor_div(stamp, one_day))); }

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

bool clocks_may_change(Stamp stamp) {
  const Stamp shifted = stamp + one_hour;  // Some change at 23:00 on Saturday.
  if (time_of_day(shifted) >= 5 * one_hour || weekday(shifted) != 6) return false;
  const int month = date_of(stamp).month;
  return (month >= 2 && month <= 4) || (month >= 9 && month <= 11);
}

}  // namespace emmsp::calendar
