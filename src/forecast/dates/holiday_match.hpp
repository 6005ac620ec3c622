// Guesses when a special day comes again, from the holidays that calendars really have.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace emmsp::forecasting {

/// The share of the countries that have a holiday which follows a rule. The rule must pick `day`.
double prevalence_of_rule(int rule, int day);

struct Recurrence {
  std::string name;               ///< Of the likeliest holiday, or empty if none is likely.
  std::map<int, double> chances;  ///< For each coming day on which it may fall.
  double lasting = 0;             ///< The chance that it recurs at all.
};

/// Compares a series' special days with each region's holidays. Days count from 1970-01-01.
class HolidayMatch {
 public:
  enum class Seen : char { unknown, ordinary, special };

  /// `seen` has the days of the history, from `first_day` on. Coming days run up to `last_day`.
  HolidayMatch(int first_day, std::vector<Seen> seen, int last_day);

  /// For a special day that no rule explains. It may be a holiday of the table or lie beside one,
  /// keep to its date or its weekday of the month, or never come again.
  [[nodiscard]] Recurrence recurrence_of(int day) const;

 private:
  [[nodiscard]] Seen seen_on(int day) const;
  [[nodiscard]] double log_ratio_of(int day) const;
  /// For each of the table's entries, the chance that the series keeps it, by all days but one.
  [[nodiscard]] std::vector<double> chances_without(int day) const;

  int first_day_;
  std::vector<Seen> seen_;
  int last_day_;
  std::vector<double> log_ratios_;  ///< For each entry: the evidence that the series keeps it.
};

}  // namespace emmsp::forecasting
