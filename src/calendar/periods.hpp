// Calendars whose periods differ in length: half months, and periods of four and five weeks.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "calendar/stamp.hpp"

namespace emmsp::calendar {

class PeriodCalendar {
 public:
  virtual ~PeriodCalendar() = default;

  /// The midnight of the day that a period is dated by. Numbers are consecutive, from any base.
  [[nodiscard]] virtual Stamp day_of(std::int64_t number) const = 0;

  /// The number of the period that holds `stamp`.
  [[nodiscard]] virtual std::int64_t number_of(Stamp stamp) const = 0;

  /// Whether each of these ascending stamps lies on the day of a period of its own.
  [[nodiscard]] bool dates(std::span<const Stamp> stamps) const {
    Stamp previous = start_of_calendar - one_day;
    for (const Stamp stamp : stamps) {
      const Stamp day = round_down(stamp, one_day);
      if (day == previous || day_of(number_of(stamp)) != day) return false;
      previous = day;
    }
    return true;
  }
};

using SharedCalendar = std::shared_ptr<const PeriodCalendar>;

/// The 1st to the 15th, and the 16th to the month's end, each dated by its first day.
SharedCalendar calendar_halves();

/// The two days of each month that ascending stamps keep to, or null. As with paydays, weekends may
/// move all of them the same way, and holidays a few.
SharedCalendar fit_half_months(std::span<const Stamp> stamps);

/// The periods of four and five weeks that ascending stamps keep to, or null. They are quarters of
/// 13 weeks, with or without years of 53, or else one weekday of each month, such as its last
/// Friday.
SharedCalendar fit_week_periods(std::span<const Stamp> stamps);

}  // namespace emmsp::calendar
