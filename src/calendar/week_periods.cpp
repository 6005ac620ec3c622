// Twelve periods a year, each of four or five whole weeks.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "calendar/periods.hpp"
#include "calendar/time_grid.hpp"

namespace emmsp::calendar {
namespace {

/// A day such as "the first Sunday from January 29 on". It is the same date give or take a week.
struct WeekdayRule {
  int weekday = 0;
  int earliest = 0;  ///< Days after the first of the month, which may be negative.

  [[nodiscard]] Stamp in_month(std::int64_t month) const {
    const Stamp from = day_in_month(month, {}) + earliest * one_day;
    return from + (weekday + 7 - calendar::weekday(from)) % 7 * one_day;
  }
};

/// Where every `every`-th period falls, which is what keeps periods in step with the calendar.
enum class Alignment { none = 0, monthly = 1, yearly = 12 };

class WeekPeriods final : public PeriodCalendar {
 public:
  /// Period 0 is dated `start`. Of each three periods from there, the one at `long_period` has five
  /// weeks. With a tie, `rule` gives `start` in `month`.
  WeekPeriods(Stamp start, int long_period, Alignment tie = Alignment::none, std::int64_t month = 0,
              WeekdayRule rule = {})
      : start_(start), long_period_(long_period), tie_(tie), month_(month), rule_(rule) {}

  [[nodiscard]] Stamp day_of(std::int64_t number) const override {
    if (number > 12 * last_year) return end_of_calendar;
    if (tie_ == Alignment::none) return start_ + weeks_before(number) * one_week;
    // The period before a tied one takes up the slack, and so gets a year's 53rd week.
    const std::int64_t tied = round_down(number, static_cast<int>(tie_));
    return rule_.in_month(month_ + tied) + weeks_before(number - tied) * one_week;
  }

  [[nodiscard]] std::int64_t number_of(Stamp stamp) const override {
    std::int64_t number = floor_div(stamp - start_, mean_month);
    while (day_of(number + 1) <= stamp) ++number;
    while (day_of(number) > stamp && day_of(number) < end_of_calendar) --number;
    return number;
  }

 private:
  [[nodiscard]] std::int64_t weeks_before(std::int64_t periods) const {
    return 4 * periods + floor_div(periods + 2 - long_period_, 3);
  }

  Stamp start_;
  int long_period_;
  Alignment tie_;
  std::int64_t month_;
  WeekdayRule rule_;
};

struct DatedRule {
  std::int64_t month = 0;
  WeekdayRule rule;
};

/// The seven rules that give this day. Years mostly start within three days of the first of a
/// month, or in the week before or after it, so the rules nearest to that come first.
std::vector<DatedRule> rules_for(Stamp day) {
  std::vector<DatedRule> rules;
  for (int back = 0; back < 7; ++back) {
    const Stamp from = day - back * one_day;
    const std::int64_t month = month_number(date_of(from + one_week));
    const auto earliest = static_cast<int>((from - day_in_month(month, {})) / one_day);
    rules.push_back({month, {weekday(day), earliest}});
  }
  std::ranges::stable_sort(rules, {}, [](const DatedRule& one) {
    const int earliest = one.rule.earliest;
    return earliest == -3 || earliest == -4 ? 0 : earliest <= -6 || earliest == 0 ? 1 : 2;
  });
  return rules;
}

}  // namespace

SharedCalendar fit_week_periods(std::span<const Stamp> stamps) {
  const Stamp first = round_down(stamps.front(), one_day);
  const auto is_off = [&](Stamp stamp) { return floor_div(stamp - first, one_day) % 7 != 0; };
  if (std::ranges::any_of(stamps, is_off)) return nullptr;
  SharedCalendar found;
  const auto fits = [&](const WeekPeriods& periods) {
    if (periods.dates(stamps)) found = std::make_shared<const WeekPeriods>(periods);
    return found != nullptr;
  };
  // Until the stamps show a 53rd week, nothing says which period would get one.
  for (const int long_period : {2, 1, 0}) {
    if (fits({first, long_period})) return found;
  }
  for (const auto& [month, rule] : rules_for(first)) {
    if (fits({first, 0, Alignment::monthly, month, rule})) return found;
  }
  // Any of the last two years' stamps may be one on which a year starts.
  for (const Stamp stamp : stamps.last(std::min<std::size_t>(stamps.size(), 24))) {
    const Stamp start = round_down(stamp, one_day);
    for (const auto& [month, rule] : rules_for(start)) {
      for (const int long_period : {2, 1, 0}) {
        if (fits({start, long_period, Alignment::yearly, month, rule})) return found;
      }
    }
  }
  return nullptr;
}

}  // namespace emmsp::calendar
