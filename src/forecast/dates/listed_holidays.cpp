#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "calendar/stamp.hpp"
#include "forecast/dates/occasions.hpp"
#include "forecast/dates/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// A holiday's weekend and observed days get the effect of `on_the_day` and their own.
enum Role { on_the_day, at_weekend, observed, day_before, day_after, roles };

constexpr std::array<const char*, roles> role_names{"", " at a weekend", ", observed",
                                                    ", the day before", ", the day after"};

using StretchesByName = std::map<int, std::vector<int>>;

void note_once(std::vector<int>& stretches, int stretch) {
  if (stretches.empty() || stretches.back() != stretch) stretches.push_back(stretch);
}

std::array<StretchesByName, roles> by_role(std::span<const calendar::Holiday> holidays,
                                           const DateSpans& stretches) {
  std::array<StretchesByName, roles> all;
  std::vector<bool> is_holiday(stretches.count());
  for (const calendar::Holiday& holiday : holidays) {
    const int stretch = stretches.holding(holiday.day);
    if (stretch < 0) continue;
    is_holiday[stretch] = true;
    note_once(all[on_the_day][holiday.name], stretch);
    if (stretches.days_each() > 1) continue;
    if (calendar::is_weekend(holiday.day * calendar::one_day))
      note_once(all[at_weekend][holiday.name], stretch);
    if (holiday.is_observed) note_once(all[observed][holiday.name], stretch);
  }
  // A holiday on which the series is closed still has days beside it.
  for (const calendar::Holiday& holiday : holidays) {
    for (const Role role : {day_before, day_after}) {
      const int stretch =
          stretches.holding(holiday.day + (role == day_before ? -1 : 1) * stretches.days_each());
      if (stretch >= 0 && !is_holiday[stretch]) note_once(all[role][holiday.name], stretch);
    }
  }
  return all;
}

/// The penalty that suits effects of the size that these seem to have, once chance is allowed for.
double penalty_for(std::span<const DateEffect> occasions, const Departures& departures) {
  const double variance = departures.noise() * departures.noise();
  double excess = 0;
  double count = 0;
  for (const DateEffect& occasion : occasions) {
    const Departures::InnovationSums seen = departures.evidence(occasion);
    if (seen.count == 0) continue;
    excess += seen.sum * seen.mean() - variance;
    count += seen.count;
  }
  constexpr double prohibitive = 1e9;
  return excess > 0 ? std::min(variance * count / excess, prohibitive) : prohibitive;
}

}  // namespace

void add_holidays(const calendar::Holidays& holidays, const DateSpans& stretches,
                  Departures& departures, std::vector<DateEffect>& occasions) {
  const int margin = 2 * stretches.days_each();
  const auto all = by_role(
      holidays.between(stretches.day(0) - margin, stretches.day(stretches.count() - 1) + margin),
      stretches);
  const auto fit_from = [&](std::size_t first) {
    const std::span<DateEffect> added = std::span(occasions).subspan(first);
    const double penalty = penalty_for(added, departures);
    for (DateEffect& occasion : added) occasion.penalty = penalty;
    refit_all(departures, occasions, holiday_sweeps);
  };
  // A role without days is fitted too, so that the effects do not depend on how far ahead we look.
  for (int role = 0; role < roles; ++role) {
    DateEffect shared{Cause::Kind::holiday, "", {}};
    for (const auto& [name, own] : all[role])
      shared.stretches.insert(shared.stretches.end(), own.begin(), own.end());
    std::sort(shared.stretches.begin(), shared.stretches.end());
    shared.stretches.erase(std::unique(shared.stretches.begin(), shared.stretches.end()),
                           shared.stretches.end());
    occasions.push_back(std::move(shared));
    fit_from(occasions.size() - 1);

    const std::size_t first = occasions.size();
    for (const auto& [name, own] : all[role]) {
      occasions.push_back({Cause::Kind::holiday, holidays.names()[name] + role_names[role], own});
      occasions.back().is_main = role == on_the_day;
    }
    fit_from(first);
  }
}

}  // namespace emmsp::forecasting
