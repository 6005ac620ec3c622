// The rules by which special days recur. Each has a number, so that days can be grouped by them.
#pragma once

#include <array>
#include <string>

namespace emmsp::forecasting {

inline constexpr int date_rule_count = 7 * 500;

/// The rules that pick one day.
struct DateRules {
  std::array<int, 20> numbers{};
  int count = 0;

  /// `day` is since 1970-01-01. A week holds every weekday, so for weekly data the rules that treat
  /// weekends differently are left out.
  DateRules(int day, bool is_weekly);

  [[nodiscard]] const int* begin() const { return numbers.data(); }
  [[nodiscard]] const int* end() const { return numbers.data() + count; }
};

/// The Gregorian computus, as a day since 1970-01-01.
int easter_sunday(int year);

/// Whether the rule picks a day in every month, and not one in a year.
bool is_monthly_rule(int rule);

/// Whether the rule picks one date of the year, when it falls from Monday to Friday.
bool is_date_on_weekdays(int rule);

/// Whether the rule picks a weekday of one month, such as the last Monday of May.
bool is_weekday_of_year(int rule);

/// Such as "25 December" or "the fourth Thursday of November".
std::string describe_rule(int rule);

}  // namespace emmsp::forecasting
