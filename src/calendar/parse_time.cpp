#include "calendar/parse_time.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <string>

#include "calendar/cursor.hpp"
#include "calendar/names.hpp"
#include "calendar/parse_clock.hpp"

namespace emmsp::calendar {
namespace {

using Precision = ParsedTime::Precision;

/// Up to three parts of a date, and a letter for each: n for one or two digits, o for three, Y for
/// four, m for a month's name or M01, q for a quarter and w for a week.
struct DateParts {
  std::array<int, 3> values{};
  std::array<char, 3> letters{};
  std::size_t count = 0;
  bool dotted = false;
  bool is_fiscal = false;  ///< The year is written like FY2024.

  void add(char letter, int value) {
    letters[count] = letter;
    values[count++] = value;
  }
  [[nodiscard]] bool are(std::string_view pattern) const {
    return std::string_view(letters.data(), count) == pattern;
  }
};

bool take_number_part(Cursor& cursor, DateParts& parts) {
  const Digits number = cursor.take_digits(5);
  if (number.count > 4 || (number.count < 4 && cursor.peek() == ':')) return false;
  parts.add(number.count == 4 ? 'Y' : number.count == 3 ? 'o' : 'n', number.value);
  if (number.count <= 2 && is_letter(cursor.peek())) {
    if (parts.count == 1 && cursor.take('Q')) parts.letters[0] = 'q';
    cursor.take_any({"st", "nd", "rd", "th"});
  }
  return true;
}

bool take_word_part(Cursor& cursor, DateParts& parts) {
  const std::string_view word = cursor.take_word();
  if (word == "FY") {
    cursor.take_spaces();
    const Digits year = cursor.take_digits(4);
    if (year.count != 2 && year.count != 4) return false;
    parts.add('Y', year.count == 2 ? full_year(year.value) : year.value);
    return parts.is_fiscal = true;
  }
  if ((word.size() == 1 || word == "MM" || word == "Qtr") && is_digit(cursor.peek())) {
    const char letter = static_cast<char>(word[0] | 0x20);
    const bool quarter = letter == 'q' || letter == 'k' || (letter == 't' && parts.count < 2);
    if (!quarter && letter != 'm' && letter != 'w') return false;
    parts.add(quarter ? 'q' : letter, cursor.take_digits(quarter ? 1 : 2).value);
    return true;
  }
  const int month = month_named(word);
  if (month != 0) parts.add('m', month);
  return month != 0;
}

void take_part_separator(Cursor& cursor, DateParts& parts) {
  parts.dotted |= cursor.peek() == '.';
  if (cursor.take('-') || cursor.take('/')) return;
  cursor.take_any({".-", ".", ",", "_", "年", "月", "년", "월"});
  if (cursor.take_spaces()) cursor.take_any({"de ", "of ", "'"});
}

DateParts take_parts(Cursor& cursor) {
  DateParts parts;
  while (parts.count < 3) {
    Cursor ahead = cursor;
    if (parts.count > 0) take_part_separator(ahead, parts);
    if (!(is_digit(ahead.peek()) ? take_number_part(ahead, parts) : take_word_part(ahead, parts)))
      break;
    cursor = ahead;
  }
  if (!is_ascii(cursor.peek()) || !is_ascii(cursor.peek(1)))
    cursor.take_any({"日", "月", "年", "일", "월", " г.", "г."});
  if (cursor.peek() == '.' && !is_digit(cursor.peek(1))) cursor.take('.');
  return parts;
}

/// The date whose year, month and day are the parts at these positions; -1 stands for no day.
std::optional<ParsedTime> arrange(const DateParts& parts, int year, int month, int day) {
  const bool short_year = parts.letters[year] == 'n';
  const bool quarter = parts.letters[month] == 'q';
  auto time = time_at(midnight({short_year ? full_year(parts.values[year]) : parts.values[year],
                                quarter ? 3 * parts.values[month] - 2 : parts.values[month],
                                day < 0 ? 1 : parts.values[day]}),
                      day >= 0  ? Precision::day
                      : quarter ? Precision::quarter
                                : Precision::month);
  if (time) time->short_year = short_year;
  return time;
}

std::optional<ParsedTime> arrange_by_order(const DateParts& parts, DateOrder order) {
  if (order == DateOrder::ymd && parts.are("nnY")) return std::nullopt;
  auto time = order == DateOrder::dmy   ? arrange(parts, 2, 1, 0)
              : order == DateOrder::mdy ? arrange(parts, 2, 0, 1)
                                        : arrange(parts, 0, 1, 2);
  if (time) time->ordered = true;
  return time;
}

std::optional<ParsedTime> interpret(const DateParts& parts, DateOrder order) {
  const auto [first, second, third] = parts.values;
  // Which calendar year a fiscal year's month lies in depends on where that year starts.
  if (parts.is_fiscal && !parts.are("Y") && !parts.are("Yq") && !parts.are("qY"))
    return std::nullopt;
  if (parts.are("Ynn") || parts.are("Ymn")) return arrange(parts, 0, 1, 2);
  if (parts.are("nnY") || parts.are("nnn")) return arrange_by_order(parts, order);
  if (parts.are("nmY") || parts.are("nmn")) return arrange(parts, 2, 1, 0);
  if (parts.are("mnY") || parts.are("mnn")) return arrange(parts, 2, 0, 1);
  if (parts.are("Yn") || parts.are("Ym") || parts.are("Yq") || parts.are("nm"))
    return arrange(parts, 0, 1, -1);
  if (parts.are("nY") || parts.are("mY") || parts.are("qY") || parts.are("mn") || parts.are("qn")) {
    return arrange(parts, 1, 0, -1);
  }
  if (parts.are("Y")) return time_at(midnight({first, 1, 1}), Precision::year);
  if (parts.are("Yo")) return time_at(ordinal_day(first, second), Precision::day);
  if (parts.are("Yw")) return time_at(week_start(first, second), Precision::week);
  if (parts.are("Ywn") && third >= 1 && third <= 7) {
    auto time = time_at(week_start(first, second), Precision::day);
    if (time) time->local += (third - 1) * one_day;
    return time;
  }
  return std::nullopt;
}

/// Takes 202401 or 20240131.
std::optional<ParsedTime> take_compact_date(Cursor& cursor) {
  const int year = cursor.take_digits(4).value;
  const int month = cursor.take_digits(2).value;
  const Digits day = cursor.take_digits(2);
  if (day.count == 1) return std::nullopt;
  return time_at(midnight({year, month, day.count == 0 ? 1 : day.value}),
                 day.count == 0 ? Precision::month : Precision::day);
}

void skip_weekday(Cursor& cursor) {
  Cursor ahead = cursor;
  const std::string_view word = ahead.take_word();
  if (!is_weekday_name(word) || month_named(word) != 0) return;
  ahead.take_any({".,", ".", ","});
  ahead.take_spaces();
  cursor = ahead;
}

/// Adds the clock and zone that follow a date, if any do.
void take_time_of_day(Cursor& cursor, ClockSpellings spellings, ParsedTime& time) {
  Cursor ahead = cursor;
  if (ahead.take('T') || ahead.take('t')) {
    spellings.compact = true;
  } else if (!ahead.take_any({" - ", ", ", " at ", "_", ":"}) && !ahead.take_spaces() &&
             !spellings.compact) {
    return;
  }
  const auto clock = take_clock(ahead, spellings);
  if (!clock || ahead.peek() == '.') return;
  time.local += *clock;
  time.precision = Precision::clock;
  // After a date such as 31.01.2024, "00:00-01:00" is a range rather than an offset.
  if (!time.ordered || ahead.peek() != '-') time.zone = take_zone(ahead);
  cursor = ahead;
}

std::optional<ParsedTime> take_time(Cursor& cursor, DateOrder order) {
  if (!is_digit(cursor.peek())) skip_weekday(cursor);
  ClockSpellings spellings{.compact = Cursor(cursor).take_digits(6).count == 6};
  std::optional<ParsedTime> time;
  if (spellings.compact) {
    time = take_compact_date(cursor);
  } else {
    const DateParts parts = take_parts(cursor);
    time = interpret(parts, order);
    spellings.dotted = parts.dotted;
  }
  if (time && time->precision == Precision::day && !cursor.rest.empty())
    take_time_of_day(cursor, spellings, *time);
  return time;
}

}  // namespace

[[gnu::flatten]] bool parse_plain_iso(std::string_view text, ParsedTime& time) {
  const std::size_t size = text.size();
  if ((size != 10 && size != 16 && size != 19) || text[4] != '-' || text[7] != '-') return false;
  bool valid = true;
  const auto pair = [&](int at) {
    const unsigned tens = text[at] - '0', ones = text[at + 1] - '0';
    valid &= std::max(tens, ones) <= 9;
    return 10 * tens + ones;
  };
  const auto year = static_cast<int>(100 * pair(0) + pair(2));
  const date::year_month_day day{date::year(year), date::month(pair(5)), date::day(pair(8))};
  if (!valid || year == 0 || !day.ok()) return false;
  Stamp clock = 0;
  if (size > 10) {
    const Stamp hour = pair(11), minute = pair(14), second = size == 19 ? pair(17) : 0;
    valid &=
        (text[10] == ' ' || text[10] == 'T') && text[13] == ':' && (size == 16 || text[16] == ':');
    if (!valid || hour > 23 || minute > 59 || second > 59) return false;
    clock = hour * one_hour + minute * one_minute + second * one_second;
  }
  time = {.local = date::sys_days(day).time_since_epoch().count() * one_day + clock,
          .zone = {},
          .precision = size > 10 ? Precision::clock : Precision::day};
  return true;
}

std::optional<Frequency> named_span(ParsedTime::Precision precision) {
  switch (precision) {
    case ParsedTime::Precision::year:
      return Frequency{Frequency::Unit::months, 12};
    case ParsedTime::Precision::quarter:
      return Frequency{Frequency::Unit::months, 3};
    case ParsedTime::Precision::month:
      return Frequency{Frequency::Unit::months, 1};
    case ParsedTime::Precision::week:
      return Frequency{Frequency::Unit::fixed, one_week};
    default:
      return std::nullopt;
  }
}

std::optional<ParsedTime> parse_time(std::string_view text, DateOrder order) {
  if (ParsedTime time; parse_plain_iso(text, time)) return time;
  Cursor cursor{text};
  const auto start = take_time(cursor, order);
  if (!start || cursor.rest.empty()) return start;
  if (!cursor.take_range_mark()) return std::nullopt;
  if (start->precision == Precision::clock && parse_clock(cursor.rest)) return start;
  const auto end = take_time(cursor, order);
  const bool alike =
      end && std::min(end->precision, Precision::day) == std::min(start->precision, Precision::day);
  return alike && cursor.rest.empty() ? start : std::nullopt;
}

std::optional<ParsedTime> YearWeek::time() const {
  const std::optional<Stamp> monday = week_start(year, week);
  // A week belongs to the year of its Thursday.
  if (!monday || date_of(*monday + 3 * one_day).year != year) return std::nullopt;
  return time_at(monday, Precision::week);
}

std::optional<YearWeek> parse_year_week(std::string_view text) {
  Cursor cursor{text};
  const auto take_week = [&] {
    Cursor ahead = cursor;
    if (is_one_of(lowercase(ahead.take_word()), "w wk week kw cw")) cursor = ahead;
    cursor.take_spaces();
    return cursor.take_digits(2);
  };
  Digits year, week;
  if (Cursor(cursor).take_digits(4).count == 4) {
    year = cursor.take_digits(4);
    // 2023.25 is a quarter of the way through the year, and 20234 has no clear parts.
    if (!cursor.take_any({"-", "/", "_", " "}) && cursor.rest.size() < 2) return std::nullopt;
    week = take_week();
  } else {
    week = take_week();
    if (!cursor.take_any({"-", "/", ".", ", ", " "})) return std::nullopt;
    year = cursor.take_digits(4);
  }
  if (!cursor.rest.empty() || year.value < 1900 || year.value > 2100 || week.count == 0 ||
      week.value > 53)
    return std::nullopt;
  return YearWeek{year.value, week.value};
}

}  // namespace emmsp::calendar
