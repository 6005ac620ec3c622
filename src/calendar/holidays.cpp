#include "calendar/holidays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <set>
#include <tuple>

#include "calendar/holiday_table.hpp"
#include "calendar/stamp.hpp"
#include "calendar/timeline.hpp"
#include "core/computed_once.hpp"
#include "core/message.hpp"
#include "core/spelling.hpp"
#include "core/wording.hpp"

namespace emmsp::calendar {
namespace {

// Three strings, which cost nothing to compile or to load, and are parsed only where they are used.
//   place_table: code|other names|first and last year|lines in date_table|line in week_table
//   date_table:  name|flags (o: observed, e: estimated)|steps
//   week_table:  the first weekend, then each later day with its new weekend|working weekend days
// A step is the days since the previous date, or since 1970, less 365 so that most are one digit.
#include "calendar/holiday_table/table.inc"

std::vector<std::string_view> pieces(std::string_view text, char separator) {
  std::vector<std::string_view> found;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t to = std::min(text.find(separator, from), text.size());
    found.push_back(text.substr(from, to - from));
    from = to + 1;
  }
  return found;
}

std::vector<int> integers(std::string_view text) {
  std::vector<int> found;
  found.reserve(text.size() / 2 + 1);
  for (const char *next = text.data(), *end = next + text.size(); next < end; ++next)
    next = std::from_chars(next, end, found.emplace_back()).ptr;
  return found;
}

struct HolidayRegion {
  std::string_view code;
  std::string_view other_names;
  int first_year = 0;
  int last_year = 0;
  std::string_view date_lines;
  std::string_view week_line;

  [[nodiscard]] std::string_view country() const { return code.substr(0, 2); }
};

std::vector<HolidayRegion> read_places() {
  std::vector<HolidayRegion> parsed;
  for (const std::string_view line : pieces(place_table, '\n')) {
    const std::vector<std::string_view> fields = pieces(line, '|');
    const std::vector<int> years = integers(fields[2]);
    parsed.push_back({fields[0], fields[1], years[0], years[1], fields[3], fields[4]});
  }
  return parsed;
}

const std::vector<HolidayRegion>& places() { return computed_once<read_places>(); }

const HolidayRegion* find_place(std::string_view code) {
  const auto same = [](unsigned char typed, char listed) { return std::toupper(typed) == listed; };
  const auto found = std::ranges::find_if(places(), [&](const HolidayRegion& place) {
    return std::ranges::equal(code, place.code, same);
  });
  return found == places().end() ? nullptr : &*found;
}

// "UK" and "Germany" are nearer to what they mean than their spelling shows.
std::string nearest_code(std::string_view typed) {
  std::map<std::string, std::string> meanings;
  std::vector<std::string> words;
  for (const HolidayRegion& place : places()) {
    for (const std::string_view name : pieces(place.other_names, ','))
      meanings[words.emplace_back(name)] = place.code;
    meanings[words.emplace_back(place.code)] = place.code;
  }
  return meanings[nearest_word(typed, words)];
}

[[noreturn]] void refuse_code(std::string_view typed) {
  const bool has_region = typed.size() > 2 && (typed[2] == '-' || typed[2] == '_');
  const HolidayRegion* country = has_region ? find_place(typed.substr(0, 2)) : nullptr;
  std::string choices;
  for (const HolidayRegion& place : places()) {
    if (country ? place.country() != country->code : place.code != place.country()) continue;
    choices.append(choices.empty() ? "" : ", ").append(place.code);
  }
  std::string nearest = nearest_code(typed);
  if (country && !nearest.starts_with(country->code)) nearest = country->code;
  throw MessageError(
      Error::Kind::usage,
      Message("no holidays are known for {}.{} The table has {}. For another place, "
              "give a list of its dates.",
              cite(typed), nearest.empty() ? "" : " Did you mean " + nearest + "?", choices));
}

const HolidayRegion& place_of(std::string_view code) {
  const HolidayRegion* place = find_place(code);
  if (!place) refuse_code(code);
  return *place;
}

struct DateLine {
  std::string_view name;
  std::string_view flags;
  std::string_view steps;

  [[nodiscard]] bool is_observed() const { return flags.starts_with('o'); }

  [[nodiscard]] std::vector<int> days() const {
    std::vector<int> found = integers(steps);
    for (int day = 0; int& step : found) step = day += 365 + step;
    return found;
  }
};

std::vector<DateLine> read_date_lines() {
  std::vector<DateLine> parsed;
  for (const std::string_view line : pieces(date_table, '\n')) {
    const std::size_t flags = line.find('|') + 1;
    const std::size_t steps = line.find('|', flags) + 1;
    parsed.push_back(
        {line.substr(0, flags - 1), line.substr(flags, steps - 1 - flags), line.substr(steps)});
  }
  return parsed;
}

const DateLine& date_line(int number) { return computed_once<read_date_lines>()[number]; }

std::map<std::string, std::vector<Holiday>> holidays_by_name(const HolidayRegion& place) {
  std::map<std::string, std::vector<Holiday>> found;
  for (const int number : integers(place.date_lines)) {
    const DateLine& line = date_line(number);
    std::vector<Holiday>& days = found[std::string(line.name)];
    Holiday holiday{.is_observed = line.is_observed(), .is_estimated = line.flags.ends_with('e')};
    for (const int day : line.days()) {
      holiday.day = day;
      days.push_back(holiday);
    }
  }
  return found;
}

bool mostly_coincide(const std::vector<Holiday>& a, const std::vector<Holiday>& b) {
  std::set<int> days;
  for (const Holiday& holiday : a) days.insert(holiday.day);
  const std::size_t shared =
      std::ranges::count_if(b, [&](const Holiday& holiday) { return days.contains(holiday.day); });
  return 2 * shared > std::min(a.size(), b.size());
}

int new_years_day(int year) {
  return static_cast<int>(midnight({year, 1, 1}).value_or(0) / one_day);
}

HolidayTable::Entry entry_of(std::span<const int> lines) {
  HolidayTable::Entry entry;
  for (const int number : lines) {
    const DateLine& line = date_line(number);
    entry.name = line.name;
    std::vector<int>& days = line.is_observed() ? entry.observed : entry.days;
    const std::vector<int> more = line.days();
    const auto middle = days.insert(days.end(), more.begin(), more.end());
    std::inplace_merge(days.begin(), middle, days.end());
  }
  return entry;
}

HolidayTable read_whole_table() {
  std::map<std::string_view, int> places_in_country;
  for (const HolidayRegion& place : places()) ++places_in_country[place.country()];
  HolidayTable table;
  std::map<std::vector<int>, int> entry_by_lines;
  std::vector<int> lines;
  for (const HolidayRegion& place : places()) {
    const int regions = places_in_country[place.country()] - 1;
    const double of_country =
        place.code != place.country() ? 0.5 / regions : (regions > 0 ? 0.5 : 1);
    HolidayTable::Region& region = table.regions.emplace_back();
    region.share = of_country / static_cast<double>(places_in_country.size());
    std::vector<int> numbers = integers(place.date_lines);
    const auto name_of = [](int number) { return date_line(number).name; };
    std::ranges::sort(numbers, {}, [&](int number) { return std::pair(name_of(number), number); });
    for (auto next = numbers.begin(); next != numbers.end();) {
      const auto first = next;
      next = std::ranges::upper_bound(first, numbers.end(), name_of(*first), {}, name_of);
      lines.assign(first, next);
      const auto [known, is_new] = entry_by_lines.try_emplace(lines, table.entries.size());
      if (is_new) table.entries.push_back(entry_of(lines));
      table.entries[known->second].prevalence += region.share;
      region.entries.push_back(known->second);
    }
  }
  return table;
}

}  // namespace

const HolidayTable& holiday_table() { return computed_once<read_whole_table>(); }

Holidays::Holidays(std::span<const std::string> codes, std::span<const Event> events) {
  std::map<std::string, std::vector<Holiday>> by_name;
  std::map<std::string, std::string_view> country_of_name;
  for (const std::string& code : codes) {
    const HolidayRegion& place = place_of(code);
    codes_.emplace_back(place.code);
    first_day_ = std::max(first_day_, new_years_day(place.first_year));
    last_day_ = std::min(last_day_, new_years_day(place.last_year + 1) - 1);
    for (const auto& [name, days] : holidays_by_name(place)) {
      // Two countries' Christmas is one holiday, but their Independence Days are two.
      const bool same =
          country_of_name.emplace(name, place.country()).first->second == place.country() ||
          mostly_coincide(by_name[name], days);
      auto& listed = by_name[same ? name : fmt::format("{} ({})", name, place.country())];
      listed.insert(listed.end(), days.begin(), days.end());
    }
  }
  if (!codes.empty()) {
    const int line = integers(place_of(codes.front()).week_line).front();
    const std::vector<std::string_view> fields = pieces(pieces(week_table, '\n')[line], '|');
    const std::vector<int> numbers = integers(fields[0]);
    weekends_.front().weekdays = numbers[0];
    for (std::size_t i = 1; i < numbers.size(); i += 2)
      weekends_.push_back({numbers[i], numbers[i + 1]});
    if (fields.size() > 1) working_weekend_days_ = integers(fields[1]);
  }
  for (const Event& event : events) {
    by_name[event.name.empty() ? "event" : event.name].push_back(
        {.day = static_cast<int>(event.day.time_since_epoch().count())});
  }

  for (auto& [name, days] : by_name) {
    for (Holiday& holiday : days) holiday.name = static_cast<int>(names_.size());
    holidays_.insert(holidays_.end(), days.begin(), days.end());
    names_.push_back(name);
  }
  // Of a day that is listed twice, the entry with the fewest flags stays.
  std::ranges::sort(holidays_, {}, [](const Holiday& holiday) {
    return std::tuple(holiday.day, holiday.name, holiday.is_observed, holiday.is_estimated);
  });
  const auto repeats = [](const Holiday& a, const Holiday& b) {
    return a.day == b.day && a.name == b.name;
  };
  holidays_.erase(std::unique(holidays_.begin(), holidays_.end(), repeats), holidays_.end());
}

std::span<const Holiday> Holidays::between(int first, int last) const {
  const auto begin = std::ranges::lower_bound(holidays_, first, {}, &Holiday::day);
  return {begin, std::ranges::upper_bound(begin, holidays_.end(), last, {}, &Holiday::day)};
}

bool Holidays::is_weekend(int day) const {
  const Weekend& weekend =
      *std::prev(std::ranges::upper_bound(weekends_, day, {}, &Weekend::since));
  const int since_monday = (day % 7 + 10) % 7;  // 1970 began on a Thursday.
  return (weekend.weekdays >> since_monday & 1) != 0;
}

bool Holidays::is_working_weekend_day(int day) const {
  return std::ranges::binary_search(working_weekend_days_, day);
}

void Holidays::require_covers(int day) const {
  for (const std::string& code : codes_) {
    const HolidayRegion& place = place_of(code);
    if (new_years_day(place.first_year) <= day && day < new_years_day(place.last_year + 1))
      continue;
    throw MessageError(
        Error::Kind::data,
        Message("the holidays of {} are known from {} to {}, which leaves out {}; give "
                "a list of their dates in place of the code",
                code, place.first_year, place.last_year, to_text(day * one_day)));
  }
}

std::vector<std::string> holiday_codes() {
  std::vector<std::string> codes;
  for (const HolidayRegion& place : places()) codes.emplace_back(place.code);
  return codes;
}

bool is_holiday_code(std::string_view code) { return find_place(code) != nullptr; }

std::string require_holiday_code(std::string_view code) { return std::string(place_of(code).code); }

}  // namespace emmsp::calendar
