// Evenly spaced points in time, by the clock or by the calendar.
#pragma once

#include <cstdint>

#include "calendar/frequency.hpp"
#include "calendar/stamp.hpp"

namespace emmsp::calendar {

/// Where in its month a monthly, quarterly or yearly point lies.
struct DayOfMonth {
  int day = 1;                ///< A shorter month uses its last day, so 31 means month ends.
  bool weekday_only = false;  ///< A weekend moves it to the nearest weekday of the same month.
};

struct TimeGrid {
  Frequency frequency;
  /// The time of point 0. With no frequency, stamps are plain numbers `frequency.count` apart.
  Stamp origin = 1;
  DayOfMonth day_of_month;

  /// Throws Error for a point after the year 9999.
  [[nodiscard]] Stamp at(std::int64_t index) const;

  /// The point whose step holds `stamp`. A weekend belongs to its Friday, and every day of a month
  /// to that month.
  [[nodiscard]] std::int64_t index_of(Stamp stamp) const;
};

/// Months since January of the year 0.
constexpr std::int64_t month_number(Date date) { return 12 * date.year + date.month - 1; }

/// The start of the day that `rule` picks in the month with this number.
Stamp day_in_month(std::int64_t number, DayOfMonth rule);

}  // namespace emmsp::calendar
