#include "calendar/parse_clock.hpp"

#include <algorithm>
#include <string>

namespace emmsp::calendar {
namespace {

Stamp take_fraction(Cursor& cursor) {
  if ((cursor.peek() != '.' && cursor.peek() != ',') || !is_digit(cursor.peek(1))) return 0;
  cursor.rest.remove_prefix(1);
  Digits fraction = cursor.take_digits(6);
  for (; fraction.count < 6; ++fraction.count) fraction.value *= 10;
  cursor.take_digits(3);
  return fraction.value;
}

/// Applies a following AM or PM to `hour`.
bool take_half_of_day(Cursor& cursor, int& hour) {
  Cursor ahead = cursor;
  ahead.take_spaces();
  const char half = static_cast<char>(ahead.peek() | 0x20);
  if ((half != 'a' && half != 'p') || hour < 1 || hour > 12) return false;
  ahead.rest.remove_prefix(1);
  if (!ahead.take_any({"M", "m", ".m.", ". m.", ".M."})) return false;
  hour = hour % 12 + (half == 'p' ? 12 : 0);
  cursor = ahead;
  return true;
}

std::optional<Zone> take_offset(Cursor& cursor) {
  Cursor ahead = cursor;
  const bool east = ahead.take('+');
  if (!east && !ahead.take_any({"-", "\u2212"})) return std::nullopt;
  const Digits hours = ahead.take_digits(2);
  ahead.take(':');
  const Digits minutes = ahead.take_digits(2);
  const bool goes_on = is_digit(ahead.peek()) || (ahead.peek() != '/' && is_digit(ahead.peek(1)));
  if (hours.count == 0 || hours.value > 14 || minutes.count == 1 || minutes.value > 59 || goes_on) {
    return std::nullopt;
  }
  cursor = ahead;
  return Zone{Zone::Notation::offset,
              static_cast<std::int16_t>((east ? 1 : -1) * (60 * hours.value + minutes.value))};
}

/// Takes "CET", "(CEST)" or "Uhr".
std::string_view take_zone_name(Cursor& cursor) {
  Cursor ahead = cursor;
  ahead.take_spaces();
  const bool bracketed = ahead.take('(');
  const std::string_view name = ahead.take_word();
  const bool capitals =
      std::all_of(name.begin(), name.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
  const bool known =
      name == "Z" || name == "z" || name == "Uhr" ||
      (capitals && name.size() >= 2 && name.size() <= 5 && name != "AM" && name != "PM");
  if (!known || (bracketed && !ahead.take(')'))) return {};
  cursor = ahead;
  return name;
}

}  // namespace

std::optional<Stamp> take_clock(Cursor& cursor, ClockSpellings spellings) {
  Digits hour = cursor.take_digits(2);
  if (hour.count == 0) return std::nullopt;
  if (cursor.peek(1) == ':') cursor.take_any({"A", "B"});  // The two 02:00 of a clock change.
  const char mark = cursor.peek();
  const bool marked = (mark == ':' || mark == '.' || mark == 'h') && cursor.take(mark);
  const Digits minute = cursor.take_digits(2);
  const bool has_second =
      marked ? is_digit(cursor.peek(1)) && cursor.take(mark) : is_digit(cursor.peek());
  const Digits second = has_second ? cursor.take_digits(2) : Digits{};
  const Stamp fraction = has_second ? take_fraction(cursor) : 0;
  const bool has_half = !cursor.rest.empty() && take_half_of_day(cursor, hour.value);

  if (marked ? minute.count != 2 : minute.count == 1) return std::nullopt;
  if (!has_half &&
      (marked ? mark == '.' && !has_second && !spellings.dotted : !spellings.compact)) {
    return std::nullopt;
  }
  const Stamp time =
      hour.value * one_hour + minute.value * one_minute + second.value * one_second + fraction;
  if (minute.value > 59 || second.value > 60 || second.count == 1 || time > one_day)
    return std::nullopt;
  return time;
}

Zone take_zone(Cursor& cursor) {
  if (cursor.rest.empty()) return {};
  const std::string_view name = take_zone_name(cursor);
  Cursor ahead = cursor;
  ahead.take_spaces();
  if (const auto offset = take_offset(ahead)) {
    take_zone_name(ahead);
    // [Europe/Paris] and (Central European Time) add nothing to an offset.
    if ((ahead.peek() == '[' && ahead.rest.back() == ']') ||
        (ahead.rest.starts_with(" (") && ahead.rest.back() == ')'))
      ahead.rest = {};
    cursor = ahead;
    return *offset;
  }
  return {name == "Z" || name == "z" || name == "UTC" ? Zone::Notation::utc : Zone::Notation::none,
          0};
}

std::optional<Stamp> parse_clock(std::string_view text) {
  // Bare hours are a time only as a range: "00 - 01".
  for (const bool bare_hours : {false, true}) {
    Cursor cursor{text};
    const auto start = take_clock(cursor, {.compact = bare_hours, .dotted = bare_hours});
    if (!start) continue;
    take_zone_name(cursor);
    if (cursor.rest.empty()) return bare_hours ? std::nullopt : start;
    if (cursor.peek() == '/' || !cursor.take_range_mark()) continue;
    const auto end = take_clock(cursor, {.compact = bare_hours, .dotted = bare_hours});
    if (end && cursor.rest.empty() && (!bare_hours || time_of_day(*end - *start) <= one_hour))
      return start;
  }
  return std::nullopt;
}

}  // namespace emmsp::calendar
