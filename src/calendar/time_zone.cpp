#include "calendar/time_zone.hpp"

#include <date/tz.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>

namespace emmsp::calendar {
namespace {

/// The system's files list a zone's changes up to 2037, and the date library ignores the rule that
/// follows them. From March on, years that start on the same weekday have the same changes.
void repeat_last_rule(std::vector<TimeZone::Transition>& transitions) {
  constexpr int last_listed = 2037, first_model = 2030;  // These years have all seven weekdays.
  if (date_of(transitions.back().instant).year != last_listed) return;
  const auto march = [](int year) { return midnight({year, 3, 1}).value_or(end_of_calendar); };
  std::array<std::vector<TimeZone::Transition>, 7> by_weekday;
  for (int year = first_model; year <= last_listed; ++year) {
    const Stamp start = march(year), end = march(year + 1);
    std::vector<TimeZone::Transition>& model = by_weekday[weekday(start)] = {};
    for (const auto& [instant, zone] : transitions) {
      if (instant >= start && instant < end) model.push_back({instant - start, zone});
    }
  }
  for (int year = last_listed + 1; year <= last_year; ++year) {
    const Stamp start = march(year);
    for (const auto& [after, zone] : by_weekday[weekday(start)])
      transitions.push_back({start + after, zone});
  }
}

}  // namespace

std::shared_ptr<const TimeZone> TimeZone::named(const std::string& name) try {
  const date::time_zone* const rules = date::locate_zone(name);
  std::vector<Transition> transitions;
  const date::sys_seconds end{std::chrono::seconds(end_of_calendar / one_second)};
  for (date::sys_seconds time{std::chrono::seconds(start_of_calendar / one_second)}; time < end;) {
    const date::sys_info info = rules->get_info(time);
    const Zone zone{Zone::Notation::offset, static_cast<std::int16_t>(info.offset.count() / 60)};
    if (transitions.empty() || transitions.back().zone != zone)
      transitions.push_back({time.time_since_epoch().count() * one_second, zone});
    time = info.end;
  }
  repeat_last_rule(transitions);
  return std::make_shared<const TimeZone>(std::move(transitions));
} catch (const std::runtime_error&) {
  return nullptr;
}

std::vector<TimeZone::Transition>::const_iterator TimeZone::next_after(Stamp instant) const {
  return std::partition_point(transitions_.begin() + 1, transitions_.end(),
                              [&](const Transition& one) { return one.instant <= instant; });
}

TimeZone::Offsets TimeZone::offsets_of(Stamp local) const {
  // No offset is as large as a day, so earlier transitions are over on any clock.
  auto next = next_after(local - one_day);
  for (; next != transitions_.end(); ++next) {
    const Zone before = next[-1].zone, after = next->zone;
    if (local < next->instant + std::min(before.offset(), after.offset())) break;
    if (local < next->instant + std::max(before.offset(), after.offset()))
      return {before, after, next->instant};
  }
  return {next[-1].zone, next[-1].zone, next[-1].instant};
}

void TimeZone::convert(Stamp& local, Zone& zone) const {
  if (zone.kind == Zone::Notation::none) return;
  const Stamp instant = local - zone.offset();
  zone = at(instant);
  local = instant + zone.offset();
}

}  // namespace emmsp::calendar
