#include "forecast/dates/date_rules.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include <algorithm>
#include "calendar/stamp.hpp"
#include "core/wording.hpp"

namespace emmsp::forecasting {
namespace {

/// Where two rules explain the same days equally well, the earlier kind is the one reported.
enum RuleKind {
  date,
  nth_weekday,
  friday_after_thursday,
  easter,
  day_of_month,
  date_on_weekdays,
  date_moved_off_weekends
};

/// The kinds of `day_of_month`. Working days are Monday to Friday.
enum Monthly {
  fixed_day,
  moved_earlier,
  moved_later,
  working_day,
  working_day_from_end,
  weekday_of_month,
  end_of_quarter
};

constexpr int keys_of_monthly_kind = 40;
constexpr int counted_working_days = 5;
constexpr int rules_of_a_kind = date_rule_count / 7;
constexpr int last_in_month = 5;        ///< As the n of an nth weekday.
constexpr int days_before_easter = 48;  ///< The Monday before Lent.
constexpr int days_after_easter = 60;   ///< Corpus Christi.

int month_and_day(calendar::Date when) { return 32 * when.month + when.day; }

/// How many of the `days` days after a weekday, or with `direction` -1 before it, are working days.
int working_days_beside(int weekday, int days, int direction) {
  int count = 0;
  for (int i = 1; i <= days; ++i) count += (weekday + 7 * days + direction * i) % 7 < 5 ? 1 : 0;
  return count;
}

/// Calls `add(kind, key)` for the monthly rules that pick a working day. Pay and invoices keep to
/// those.
template <class Add>
void add_working_day_rules(calendar::Date today, int weekday, int days_left, const Add& add) {
  const int weekend_after = weekday == 4 ? std::min(days_left, 2) : 0;
  const int weekend_before = weekday == 0 ? std::min(today.day - 1, 2) : 0;
  for (int i = 0; i <= weekend_after; ++i) add(moved_earlier, today.day + i);
  for (int i = 0; i <= weekend_before; ++i) add(moved_later, today.day - i);
  if (today.day <= 28) add(weekday_of_month, (today.day - 1) / 7 * 7 + weekday);
  if (days_left < 7) add(weekday_of_month, (last_in_month - 1) * 7 + weekday);
  const int before = working_days_beside(weekday, std::min(today.day - 1, 7), -1);
  const int after = working_days_beside(weekday, std::min(days_left, 7), 1);
  if (before < counted_working_days) add(working_day, before);
  if (after < counted_working_days) add(working_day_from_end, after);
  if (after == 0 && today.month % 3 == 0) add(end_of_quarter, 0);
}

constexpr const char* weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                    "Friday", "Saturday", "Sunday"};
constexpr const char* ordinals[] = {"first", "second", "third", "fourth", "fifth"};

const char* place_in_month(int index) {
  return index + 1 == last_in_month ? "last" : ordinals[index];
}

std::string describe_monthly_rule(int kind, int key) {
  switch (kind) {
    case fixed_day:
      return key == 0 ? "the last day of each month" : fmt::format("day {} of each month", key);
    case moved_earlier:
    case moved_later:
      return fmt::format("day {} of each month, or the working day {}", key,
                         kind == moved_earlier ? "before" : "after");
    case working_day:
      return fmt::format("the {} working day of each month", ordinals[key]);
    case working_day_from_end:
      return key == 0 ? "the last working day of each month"
                      : fmt::format("the {}-last working day of each month", ordinals[key]);
    case weekday_of_month:
      return fmt::format("the {} {} of each month", place_in_month(key / 7), weekdays[key % 7]);
    default:
      return "the last working day of each quarter";
  }
}

}  // namespace

int easter_sunday(int year) {
  const int golden = year % 19;
  const int century = year / 100;
  int to_full_moon = (19 * golden + 15 + century - century / 4 - (8 * century + 13) / 25) % 30;
  if (to_full_moon == 29 || (to_full_moon == 28 && golden > 10)) --to_full_moon;
  const calendar::Stamp full_moon =
      calendar::midnight({year, 3, 21}).value_or(0) + to_full_moon * calendar::one_day;
  return static_cast<int>(full_moon / calendar::one_day) + 7 -
         (calendar::weekday(full_moon) + 1) % 7;
}

DateRules::DateRules(int day, bool is_weekly) {
  const auto add = [&](RuleKind kind, int key) { numbers[count++] = kind * rules_of_a_kind + key; };
  const auto date_at = [&](int offset) {
    return calendar::date_of((day + offset) * calendar::one_day);
  };
  const calendar::Date today = date_at(0);
  const int weekday = calendar::weekday(day * calendar::one_day);
  const int days_left = calendar::days_in_month(today.year, today.month) - today.day;
  const auto nth = [&](calendar::Date when, int n) {
    return ((when.month - 1) * 5 + n - 1) * 7 + weekday;
  };

  add(date, month_and_day(today));
  if (today.day <= 28) add(nth_weekday, nth(today, (today.day + 6) / 7));
  if (days_left < 7) add(nth_weekday, nth(today, last_in_month));
  const int from_easter = day - easter_sunday(today.year);
  if (from_easter >= -days_before_easter && from_easter <= days_after_easter) {
    add(easter, from_easter + days_before_easter);
  }
  if (days_left == 0) add(day_of_month, 0);
  add(day_of_month, today.day);
  if (is_weekly || weekday > 4) return;
  add_working_day_rules(today, weekday, days_left, [&](Monthly kind, int key) {
    add(day_of_month, kind * keys_of_monthly_kind + key);
  });
  add(date_on_weekdays, month_and_day(today));
  add(date_moved_off_weekends, month_and_day(today));
  if (weekday == 0) add(date_moved_off_weekends, month_and_day(date_at(-1)));
  if (weekday != 4) return;
  add(date_moved_off_weekends, month_and_day(date_at(1)));
  if (const auto thursday = date_at(-1); thursday.day <= 28) {
    add(friday_after_thursday, nth(thursday, (thursday.day + 6) / 7));
  }
}

bool is_monthly_rule(int rule) { return rule / rules_of_a_kind == day_of_month; }

bool is_date_on_weekdays(int rule) { return rule / rules_of_a_kind == date_on_weekdays; }

bool is_weekday_of_year(int rule) {
  return rule / rules_of_a_kind == nth_weekday || rule / rules_of_a_kind == friday_after_thursday;
}

std::string describe_rule(int rule) {
  constexpr const char* months[] = {"January",   "February", "March",    "April",
                                    "May",       "June",     "July",     "August",
                                    "September", "October",  "November", "December"};
  const int key = rule % rules_of_a_kind;
  const auto as_date = [&] { return fmt::format("{} {}", key % 32, months[key / 32 - 1]); };
  const auto as_nth = [&](int weekday) {
    return fmt::format("the {} {} of {}", place_in_month(key / 7 % 5), weekdays[weekday],
                       months[key / 35]);
  };
  const int from_easter = key - days_before_easter;
  switch (rule / rules_of_a_kind) {
    case date:
      return as_date();
    case date_on_weekdays:
      return as_date() + " on a weekday";
    case date_moved_off_weekends:
      return as_date() + " or the nearest weekday";
    case nth_weekday:
      return as_nth(key % 7);
    case friday_after_thursday:
      return "the day after " + as_nth(3);
    case easter:
      if (from_easter == 0) return "Easter Sunday";
      return fmt::format("{} {} Easter", count_of(std::abs(from_easter), "day"),
                         from_easter < 0 ? "before" : "after");
    default:
      return describe_monthly_rule(key / keys_of_monthly_kind, key % keys_of_monthly_kind);
  }
}

}  // namespace emmsp::forecasting
