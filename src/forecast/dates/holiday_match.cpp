#include "forecast/dates/holiday_match.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "calendar/holiday_table.hpp"
#include "calendar/stamp.hpp"
#include "forecast/dates/date_rules.hpp"
#include "forecast/dates/parameters.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

using Entry = calendar::HolidayTable::Entry;

/// Both ends are included.
std::span<const int> between(const std::vector<int>& days, int first, int last) {
  const auto begin = std::ranges::lower_bound(days, first);
  return {begin, std::upper_bound(begin, days.end(), last)};
}

bool has(const std::vector<int>& days, int day) { return std::ranges::binary_search(days, day); }

bool is_day_off(const Entry& entry, int day) {
  return has(entry.days, day) || has(entry.observed, day);
}

bool picks(int rule, int day) {
  const DateRules rules(day, false);
  return std::ranges::find(rules, rule) != rules.end();
}

/// A holiday may last for several days in a row.
int start_of_run(const Entry& entry, int day) {
  while (has(entry.days, day - 1)) --day;
  return day;
}

/// The days that lie `offset` after each start of a holiday. Where one falls on a weekend, the day
/// off in its place stands for it.
std::vector<int> occurrences(const Entry& entry, int offset, int first, int last) {
  std::vector<int> days;
  for (const int start : between(entry.days, first - most_days_moved, last + most_days_moved)) {
    if (has(entry.days, start - 1)) continue;
    const int day = start + offset;
    const auto instead = between(entry.observed, day - 1, day + 2);
    const bool is_moved =
        calendar::weekday(day * calendar::one_day) > 4 && !instead.empty() && has(entry.days, day);
    days.push_back(is_moved ? instead.front() : day);
  }
  return days;
}

/// The days that a yearly rule picks, near the anniversaries of one that it does.
std::vector<int> occurrences(int rule, int day, int first, int last) {
  std::vector<int> days;
  for (int year = (first - day) / 365 - 1; year <= (last - day) / 365 + 1; ++year) {
    const int anniversary = day + static_cast<int>(std::lround(days_in_year * year));
    for (int other = anniversary - days_in_week; other <= anniversary + days_in_week; ++other) {
      if (picks(rule, other)) days.push_back(other);
    }
  }
  return days;
}

/// One account of a special day.
struct Candidate {
  std::string name;
  double weight = 0;
  std::vector<int> days;
};

}  // namespace

double prevalence_of_rule(int rule, int day) {
  double sum = 0;
  for (const Entry& entry : calendar::holiday_table().entries) {
    if (!has(entry.days, day)) continue;
    const auto near = between(entry.days, day - days_showing_rule, day + days_showing_rule);
    if (std::ranges::all_of(near, [&](int other) { return picks(rule, other); }))
      sum += entry.prevalence;
  }
  return sum;
}

HolidayMatch::HolidayMatch(int first_day, std::vector<Seen> seen, int last_day)
    : first_day_(first_day), seen_(std::move(seen)), last_day_(last_day) {
  for (const Entry& entry : calendar::holiday_table().entries) {
    double& sum = log_ratios_.emplace_back();
    for (const std::vector<int>* days : {&entry.days, &entry.observed}) {
      for (const int day : between(*days, first_day, last_day)) sum += log_ratio_of(day);
    }
  }
}

HolidayMatch::Seen HolidayMatch::seen_on(int day) const {
  return day >= first_day_ && day - first_day_ < std::ssize(seen_) ? seen_[day - first_day_]
                                                                   : Seen::unknown;
}

double HolidayMatch::log_ratio_of(int day) const {
  const Seen seen = seen_on(day);
  if (seen == Seen::unknown) return 0;
  return seen == Seen::special ? std::log(kept_holiday_share / special_day_share)
                               : std::log(1 - kept_holiday_share);
}

std::vector<double> HolidayMatch::chances_without(int day) const {
  const calendar::HolidayTable& table = calendar::holiday_table();
  std::vector<double> log_ratios = log_ratios_;
  std::vector<double> chances;
  for (std::size_t i = 0; i < table.entries.size(); ++i) {
    if (is_day_off(table.entries[i], day)) log_ratios[i] -= log_ratio_of(day);
    chances.push_back(foreign_holiday_share * table.entries[i].prevalence);
  }
  std::vector<double> log_odds;
  for (const auto& region : table.regions) {
    double& own = log_odds.emplace_back(std::log(region.share));
    for (const int entry : region.entries) own += log_ratios[entry];
  }
  // The series is as likely to belong to no region of the table as to one.
  const double largest = std::max(std::ranges::max(log_odds), 0.0);
  double total = std::exp(-largest);
  for (const double own : log_odds) total += std::exp(own - largest);
  for (std::size_t r = 0; r < table.regions.size(); ++r) {
    const double chance = std::exp(log_odds[r] - largest) / total;
    for (const int entry : table.regions[r].entries) chances[entry] += chance;
  }
  return chances;
}

Recurrence HolidayMatch::recurrence_of(int day) const {
  std::vector<Candidate> candidates;
  for (const int rule : DateRules(day, false)) {
    if (!is_date_on_weekdays(rule) && !is_weekday_of_year(rule)) continue;
    candidates.push_back({"", is_date_on_weekdays(rule) ? own_date_weight : own_weekday_weight,
                          occurrences(rule, day, first_day_, last_day_)});
  }
  const std::vector<Entry>& entries = calendar::holiday_table().entries;
  const std::vector<double> kept = chances_without(day);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    const auto add = [&](const char* side, double share, int offset) {
      candidates.push_back({side + std::string(entry.name), share * kept[i],
                            occurrences(entry, offset, first_day_, last_day_)});
    };
    const auto add_beside = [&](const char* side, int holiday) {
      add(side, beside_holiday_share * (seen_on(holiday) == Seen::ordinary ? refuted_share : 1),
          day - start_of_run(entry, holiday));
    };
    if (has(entry.days, day)) {
      add("", 1, day - start_of_run(entry, day));
    } else if (has(entry.observed, day)) {
      add("", 1, 0);
    } else if (has(entry.days, day - 1)) {
      add_beside("the day after ", day - 1);
    } else if (has(entry.days, day + 1)) {
      add_beside("the day before ", day + 1);
    }
  }

  double total = never_again_weight;
  for (Candidate& candidate : candidates) {
    for (const int other : candidate.days) {
      if (other == day || seen_on(other) == Seen::unknown) continue;
      candidate.weight *= seen_on(other) == Seen::ordinary ? refuted_share : 1 / refuted_share;
    }
    total += candidate.weight;
  }
  Recurrence recurrence;
  recurrence.lasting = 1 - never_again_weight / total;
  std::map<std::string, double> by_name;
  for (const Candidate& candidate : candidates) {
    const double chance = candidate.weight / total;
    if ((by_name[candidate.name] += chance) > 0.5) recurrence.name = candidate.name;
    for (const int other : candidate.days) {
      if (other - first_day_ >= std::ssize(seen_)) recurrence.chances[other] += chance;
    }
  }
  return recurrence;
}

}  // namespace emmsp::forecasting
