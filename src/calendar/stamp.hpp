// Points in time, as plain integers.
#pragma once

#include <cstdint>
#include <optional>

namespace emmsp::calendar {

/// Microseconds since 1970-01-01 00:00, on a clock that never jumps.
using Stamp = std::int64_t;

inline constexpr Stamp one_millisecond = 1000;
inline constexpr Stamp one_second = 1000 * one_millisecond;
inline constexpr Stamp one_minute = 60 * one_second;
inline constexpr Stamp one_hour = 60 * one_minute;
inline constexpr Stamp one_day = 24 * one_hour;
inline constexpr Stamp one_week = 7 * one_day;
inline constexpr Stamp mean_month = 2'629'746 * one_second;

inline constexpr int last_year = 9999;
inline constexpr Stamp start_of_calendar = -719'162 * one_day;  // 0001-01-01
inline constexpr Stamp end_of_calendar = 2'932'897 * one_day;   // 10000-01-01

/// Division that rounds down, as times before 1970 need. `divisor` is positive.
constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr Stamp round_down(Stamp stamp, Stamp unit) { return floor_div(stamp, unit) * unit; }
constexpr Stamp round_nearest(Stamp stamp, Stamp unit) {
  return round_down(stamp + unit / 2, unit);
}
constexpr Stamp time_of_day(Stamp stamp) { return stamp - round_down(stamp, one_day); }

inline constexpr Stamp first_monday = 4 * one_day;
constexpr Stamp start_of_week(Stamp stamp) {
  return first_monday + round_down(stamp - first_monday, one_week);
}

struct Date {
  int year = 1970;
  int month = 1;
  int day = 1;
};

/// The start of a day, or nothing if the years 1 to 9999 have no such day.
std::optional<Stamp> midnight(Date date);

/// The start of a year's `day`-th day.
std::optional<Stamp> ordinal_day(int year, int day);

/// The start of an ISO 8601 week.
std::optional<Stamp> week_start(int year, int week);

Date date_of(Stamp stamp);
int days_in_month(int year, int month);

/// 0 for Monday to 6 for Sunday.
int weekday(Stamp stamp);

inline bool is_weekend(Stamp stamp) { return weekday(stamp) >= 5; }

/// Two-digit years stand for 1940 to 2039.
constexpr int full_year(int short_year) { return short_year + (short_year < 40 ? 2000 : 1900); }

enum class ClockChange { forward, back };

/// Whether clocks changed that way on this night in Europe, North America, Australia or New
/// Zealand.
bool clocks_may_change(Stamp stamp, ClockChange change);

}  // namespace emmsp::calendar
