// Evenly spaced points in time, by the clock or by the calendar.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "calendar/frequency.hpp"
#include "calendar/periods.hpp"
#include "calendar/stamp.hpp"

namespace emmsp::calendar {

/// Where in its month a monthly, quarterly or yearly point lies.
struct DayOfMonth {
  int day = 1;                ///< A shorter month uses its last day, so 31 means month ends.
  bool weekday_only = false;  ///< A weekend moves it to the nearest weekday of the same month.
};

/// When in the week the points lie, as ascending times since Monday 00:00.
using OpenTimes = std::vector<Stamp>;

struct TimeGrid {
  Frequency frequency;
  /// The time of point 0. With no frequency, stamps are plain numbers `frequency.count` apart.
  Stamp origin = 1;
  DayOfMonth day_of_month;
  /// For a fixed step that skips closed times, such as nights or Sundays. Null if it skips none.
  std::shared_ptr<const OpenTimes> open{};
  /// For half months and 4-4-5 periods. Without it, they take their usual course from `origin`.
  SharedCalendar periods{};

  /// Throws Error for a point after the year 9999.
  [[nodiscard]] Stamp at(std::int64_t index) const;

  /// The stamps of the points from `first` on.
  void fill(std::int64_t first, std::span<Stamp> stamps) const;

  /// The point whose step holds `stamp`. A weekend or other closed time belongs to the point
  /// before it, and every day of a month to that month.
  [[nodiscard]] std::int64_t index_of(Stamp stamp) const;

  /// Whether `stamp` is at a closed time, or on a weekend among business days.
  [[nodiscard]] bool is_closed(Stamp stamp) const;

  /// The frequency's, or with closed times the points of an open day and of a week.
  [[nodiscard]] Seasons seasons() const;
};

/// Months since January of the year 0.
constexpr std::int64_t month_number(Date date) { return 12 * date.year + date.month - 1; }

/// The start of the day that `rule` picks in the month with this number.
Stamp day_in_month(std::int64_t number, DayOfMonth rule);

}  // namespace emmsp::calendar
