#include "io/detect/time_reader.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "calendar/cursor.hpp"
#include "calendar/names.hpp"
#include "calendar/parse_clock.hpp"
#include "core/words.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

using calendar::ParsedTime;
using calendar::Stamp;
using Clock = TimeColumns::Clock;
using Coding = TimeColumns::Coding;

/// Reads "7" or "7.0", a letter before it as in "Q1" or "M07", and one after it as in the hours
/// "2A" and "2B" of a clock change. Gives -1 for anything else.
int read_part(std::string_view cell) {
  if (cell.size() > 1 && is_letter(cell[0])) cell.remove_prefix(1);
  calendar::Cursor cursor{cell};
  const calendar::Digits digits = cursor.take_digits(6);
  cursor.take_any({".00", ".0", ",0", "A", "B", "a", "b", "X", "*"});
  return digits.count > 0 && cursor.rest.empty() ? digits.value : -1;
}

std::optional<ParsedTime> read_split_date(const TimeColumns& columns, Cells cells) {
  const auto part = [&](TimePart which) {
    return read_part(cell_at(cells, columns.column(which)));
  };
  int year = read_part(cell_at(cells, columns.main));
  if (year >= 0 && year < 100) year = calendar::full_year(year);
  if (columns.has(TimePart::day_of_year))
    return calendar::time_at(calendar::ordinal_day(year, part(TimePart::day_of_year)),
                             ParsedTime::Precision::day);
  if (columns.has(TimePart::week))
    return calendar::time_at(calendar::week_start(year, part(TimePart::week)),
                             ParsedTime::Precision::week);
  if (columns.has(TimePart::quarter))
    return calendar::time_at(calendar::midnight({year, 3 * part(TimePart::quarter) - 2, 1}),
                             ParsedTime::Precision::quarter);
  const std::string_view cell = cell_at(cells, columns.column(TimePart::month));
  const int month = has_digit(cell) ? part(TimePart::month) : calendar::month_named(cell);
  // A "period" column may also hold quarters, and M13 for the whole year.
  if (cell == "M13")
    return calendar::time_at(calendar::midnight({year, 1, 1}), ParsedTime::Precision::year);
  if (cell.starts_with('Q') && !columns.has(TimePart::day))
    return calendar::time_at(calendar::midnight({year, 3 * month - 2, 1}),
                             ParsedTime::Precision::quarter);
  if (!columns.has(TimePart::day))
    return calendar::time_at(calendar::midnight({year, month, 1}), ParsedTime::Precision::month);
  return calendar::time_at(calendar::midnight({year, month, part(TimePart::day)}),
                           ParsedTime::Precision::day);
}

std::optional<ParsedTime> read_numeric_time(const TimeColumns& columns, std::string_view cell) {
  const auto number = parse_any_number(cell);
  if (!number) return std::nullopt;
  if (columns.coding == Coding::counter) {
    if (!(std::abs(*number) < 1e15) || *number != std::floor(*number)) return std::nullopt;
    return calendar::time_at(static_cast<Stamp>(*number), ParsedTime::Precision::clock);
  }
  constexpr double serial_of_1970 = 25'569;
  const bool serial = columns.coding == Coding::serial;
  // A spreadsheet's serial is a fraction of a day with few digits, so it is rounded to whole
  // seconds.
  const double stamp = serial
                           ? std::round((*number - serial_of_1970) * 86'400) * calendar::one_second
                           : std::round(*number * columns.epoch_unit);
  if (!(stamp >= calendar::start_of_calendar && stamp < calendar::end_of_calendar))
    return std::nullopt;
  return ParsedTime{.local = static_cast<Stamp>(stamp), .zone = {}, .is_epoch = !serial};
}

std::optional<ParsedTime> read_text_time(std::string_view cell, calendar::DateOrder order) {
  const std::optional<ParsedTime> time = calendar::parse_time(cell, order);
  return time ? time : calendar::parse_time(as_bare_digits(cell), order);
}

std::optional<ParsedTime> read_year_week(std::string_view cell) {
  const auto week = calendar::parse_year_week(as_bare_digits(cell));
  return week ? week->time() : std::nullopt;
}

std::optional<Stamp> read_slot(const TimeColumns& columns, Cells cells, int number) {
  const int minute = columns.has(TimePart::minute)
                         ? read_part(cell_at(cells, columns.column(TimePart::minute)))
                         : 0;
  const int second = columns.has(TimePart::second)
                         ? read_part(cell_at(cells, columns.column(TimePart::second)))
                         : 0;
  Stamp start = (number - (columns.counts_from_one ? 1 : 0)) * columns.slot;
  // The day on which clocks go back has a 25th hour. It is merged with the 24th, so that it does
  // not collide with the next day's first.
  if (columns.counts_from_one && start >= calendar::one_day && start < 25 * calendar::one_hour)
    start -= calendar::one_hour;
  if (start < 0 || start > calendar::one_day || minute < 0 || minute > 59 || second < 0 ||
      second > 59)
    return std::nullopt;
  return start + minute * calendar::one_minute + second * calendar::one_second;
}

std::optional<Stamp> read_time_of_day(const TimeColumns& columns, Cells cells) {
  const std::string_view cell = cell_at(cells, columns.column(TimePart::hour));
  if (columns.clock == Clock::text) {
    const auto clock = calendar::parse_clock(cell);
    if (!clock || !columns.counts_from_one) return clock;
    return *clock >= calendar::one_hour ? std::optional(*clock - calendar::one_hour) : std::nullopt;
  }
  const int number = read_part(cell);
  if (number < 0) return std::nullopt;
  if (columns.clock == Clock::slots) return read_slot(columns, cells, number);
  const int digits = columns.clock == Clock::hhmm ? 100 * number : number;
  if (digits > 240'000 || digits / 100 % 100 > 59 || digits % 100 > 59) return std::nullopt;
  return digits / 10'000 * calendar::one_hour + digits / 100 % 100 * calendar::one_minute +
         digits % 100 * calendar::one_second;
}

}  // namespace

std::string as_bare_digits(std::string_view cell) {
  for (const char mark : {'.', ','}) {
    const double number = parse_number(cell, mark).value_or(0);
    if (number >= 1e5 && number < 1e8 && number == std::floor(number))
      return std::to_string(static_cast<int>(number));
  }
  return std::string(cell);
}

std::optional<ParsedTime> read_time(const TimeColumns& columns, Cells cells) {
  const std::string_view cell = cell_at(cells, columns.main);
  std::optional<ParsedTime> time =
      columns.coding == Coding::text   ? read_text_time(cell, columns.order)
      : columns.coding == Coding::week ? read_year_week(cell)
      : columns.coding == Coding::year ? read_split_date(columns, cells)
                                       : read_numeric_time(columns, cell);
  if (!time || !columns.has(TimePart::hour)) return time;
  const auto clock = read_time_of_day(columns, cells);
  if (!clock) return std::nullopt;
  time->local += *clock;
  time->precision = ParsedTime::Precision::clock;
  return time;
}

std::string time_text(const TimeColumns& columns, Cells cells) {
  std::string text;
  for (const int column : columns.used())
    text.append(text.empty() ? "" : " ").append(cell_at(cells, column));
  return text;
}

}  // namespace emmsp::io
