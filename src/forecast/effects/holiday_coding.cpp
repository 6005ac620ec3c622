#include "forecast/effects/holiday_coding.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "forecast/effects/parameters.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

int day_of(calendar::Stamp time) {
  return static_cast<int>(calendar::floor_div(time, calendar::one_day));
}

}  // namespace

DayRange::DayRange(const TimeScale& scale, calendar::Stamp time) : first(day_of(time)) {
  if (scale.months == 0) {
    last = first + std::max(day_of(scale.step + calendar::one_day / 2), 1) - 1;
    return;
  }
  const calendar::Date date = calendar::date_of(time);
  const int first_month = (date.month - 1) / scale.months * scale.months + 1;
  first -= date.day - 1;
  for (int month = first_month; month < date.month; ++month)
    first -= calendar::days_in_month(date.year, month);
  last = first - 1;
  for (int month = first_month; month < std::min(first_month + scale.months, 13); ++month)
    last += calendar::days_in_month(date.year, month);
}

HolidayCoding::HolidayCoding(std::span<const Training> trainings,
                             const calendar::Holidays& holidays)
    : slots(holidays.names().size(), unseen), longest_runs(slots.size(), 1) {
  const TimeScale& scale = trainings.front().scale;
  int first = std::numeric_limits<int>::max();
  int last = std::numeric_limits<int>::min();
  for (const Training& training : trainings) {
    first = std::min(first, DayRange(scale, training.input->time_at(training.range.begin)).first);
    last = std::max(last, DayRange(scale, training.input->time_at(training.range.end - 1)).last);
  }
  struct HolidayDays {
    int count = 0;
    int last_day = 0;
    int run = 0;
    int step_of_year = 0;
    bool moves = false;
  };
  std::vector<HolidayDays> met(slots.size());
  for (const calendar::Holiday& holiday : holidays.between(first, last)) {
    HolidayDays& own = met[holiday.name];
    slots[holiday.name] = shares_only;
    if (holiday.is_observed) continue;
    own.run = own.count > 0 && holiday.day == own.last_day + 1 ? own.run + 1 : 1;
    own.last_day = holiday.day;
    longest_runs[holiday.name] = std::max(longest_runs[holiday.name], own.run);
    // One that keeps to its month is part of the year's cycle.
    const int month = calendar::date_of(holiday.day * calendar::one_day).month - 1;
    const int step = scale.months != 0 ? month / scale.months : 0;
    own.moves = own.moves || scale.months == 0 || (own.count > 0 && step != own.step_of_year);
    own.step_of_year = step;
    ++own.count;
  }
  std::vector<int> names(slots.size());
  std::iota(names.begin(), names.end(), 0);
  std::ranges::stable_sort(names, std::greater(), [&](int name) { return met[name].count; });
  for (const int name : names) {
    if (met[name].moves) slots[name] = slot_count++;
  }
  limit_to(most_words);
}

void HolidayCoding::limit_to(int count) {
  slot_count = std::min(slot_count, count);
  std::ranges::replace_if(
      slots, [&](int slot) { return slot >= count; }, shares_only);
}

void HolidayStep::find(const calendar::Holidays& holidays, const HolidayCoding& coding,
                       DayRange days) {
  shared = {};
  observed = bridge = working_weekend = 0;
  named.assign(coding.slot_count, {});
  const auto own = holidays.between(days.first, days.last);
  has_holiday = !own.empty();
  slot = has_holiday ? coding.slots[own.front().name] : HolidayCoding::shares_only;
  is_unseen = has_holiday && std::ranges::all_of(own, [&](const calendar::Holiday& holiday) {
                return coding.slots[holiday.name] == HolidayCoding::unseen;
              });
  if (days.first < days.last) {
    // The shared effect goes by the share of the working days that is lost.
    const float working_days =
        static_cast<float>(days.last - days.first + 1) * working_days_in_week / days_in_week;
    for (int day = days.first; day <= days.last; ++day) {
      const bool is_off = !holidays.is_weekend(day) && !holidays.between(day, day).empty();
      shared[on_the_day] +=
          (is_off ? 1.0F : (holidays.is_working_weekend_day(day) ? -1.0F : 0.0F)) / working_days;
    }
    for (const calendar::Holiday& holiday :
         holidays.between(days.first - 2 * days_in_week, days.last + days_in_week))
      add_to_days(holiday, coding, days);
    return;
  }

  const int day = days.first;
  for (const calendar::Holiday& holiday : holidays.between(day - 1, day + run_up_days))
    add_to_day(holiday, coding.slots[holiday.name], day);
  const bool is_weekend = holidays.is_weekend(day);
  if (is_weekend) shared[at_weekend] = shared[on_the_day];
  for (std::array<float, roles>& name : named) {
    if (is_weekend) name[at_weekend] = name[on_the_day];
    if (name[on_the_day] > 0) name[run_up] = 0;
  }
  working_weekend = holidays.is_working_weekend_day(day) ? 1 : 0;
  const auto joins = [&](Role side, int other) {
    return shared[side] > 0 && holidays.is_weekend(other);
  };
  bridge = !is_weekend && (joins(before, day - 1) || joins(after, day + 1)) ? 1 : 0;
}

void HolidayStep::add_to_day(const calendar::Holiday& holiday, int own_slot, int day) {
  const auto set = [&](Role role, float value) {
    shared[role] = std::max(shared[role], value);
    if (own_slot >= 0) named[own_slot][role] = std::max(named[own_slot][role], value);
  };
  const int ahead = holiday.day - day;
  if (ahead == 0) set(on_the_day, 1);
  if (ahead == 0 && holiday.is_observed) observed = 1;
  if (ahead == 1 && !has_holiday) set(before, 1);
  if (ahead == -1 && !has_holiday) set(after, 1);
  if (ahead > 0 && !holiday.is_observed)
    set(run_up, 1 - static_cast<float>(ahead - 1) / run_up_days);
}

void HolidayStep::add_to_days(const calendar::Holiday& holiday, const HolidayCoding& coding,
                              DayRange days) {
  if (holiday.is_observed) return;
  const int own_slot = coding.slots[holiday.name];
  const auto add = [&](Role role, int first, int last) {
    const int common = std::min(last, days.last) - std::max(first, days.first) + 1;
    const float share = static_cast<float>(std::max(common, 0)) /
                        static_cast<float>((last - first + 1) * coding.longest_runs[holiday.name]);
    if (role != on_the_day) shared[role] += share;
    if (own_slot >= 0) named[own_slot][role] += share;
  };
  add(on_the_day, holiday.day, holiday.day);
  add(before, holiday.day - days_in_week, holiday.day - 1);
  add(after, holiday.day + 1, holiday.day + days_in_week);
  add(second_week_after, holiday.day + days_in_week + 1, holiday.day + 2 * days_in_week);
}

}  // namespace emmsp::forecasting
