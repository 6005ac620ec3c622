// Turns a list of holidays into what each step of a series holds of them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "calendar/holidays.hpp"
#include "forecast/effects/training.hpp"

namespace emmsp::forecasting {

/// The days of a step, since 1970-01-01, with `last` included.
struct DayRange {
  int first = 0;
  int last = -1;

  DayRange() = default;
  /// Steps of whole months are the calendar's, wherever in them their stamps lie. Others start at
  /// their stamps.
  DayRange(const TimeScale& scale, calendar::Stamp time);
};

/// The holidays that the histories of one or more series have met.
struct HolidayCoding {
  HolidayCoding() = default;
  HolidayCoding(std::span<const Training> trainings, const calendar::Holidays& holidays);

  /// Keeps effects of their own for only the commonest so many.
  void limit_to(int count);

  static constexpr int unseen = -1;
  static constexpr int shares_only = -2;  ///< Seen, but with no effect of its own.

  std::vector<int> slots;  ///< For each name: its place among those with effects of their own.
  std::vector<int> longest_runs;  ///< For each name: the most days that it has lasted.
  int slot_count = 0;
};

/// What one step holds. A day's numbers are 0 or 1, and those of a longer step are shares.
struct HolidayStep {
  enum Role { on_the_day, at_weekend, before, after, run_up, second_week_after, roles };

  void find(const calendar::Holidays& holidays, const HolidayCoding& coding, DayRange days);

  std::array<float, roles> shared{};
  float observed = 0;
  float bridge = 0;           ///< A lone working day between a holiday and a weekend.
  float working_weekend = 0;  ///< A weekend day that is worked in return for a day off.
  std::vector<std::array<float, roles>> named;  ///< By slot.
  int slot = HolidayCoding::shares_only;        ///< Of the step's first holiday.
  bool has_holiday = false;
  bool is_unseen = false;  ///< It has holidays, and the histories have met none of them.

 private:
  void add_to_day(const calendar::Holiday& holiday, int own_slot, int day);
  void add_to_days(const calendar::Holiday& holiday, const HolidayCoding& coding, DayRange days);
};

}  // namespace emmsp::forecasting
