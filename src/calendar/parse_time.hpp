// Dates and times as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "calendar/stamp.hpp"
#include "calendar/timeline.hpp"

namespace emmsp::calendar {

/// How to read a date such as 01/02/03. One that starts with a four-digit year, or names its
/// month, reads the same in all three.
enum class DateOrder { dmy, mdy, ymd };

struct ParsedTime {
  /// The smallest part that the text gives.
  enum class Precision : std::uint8_t { year, quarter, month, week, day, clock };

  Stamp local = 0;  ///< What the writer's clock showed.
  Zone zone;
  Precision precision = Precision::clock;
  bool ordered = false;     ///< The reading depends on the DateOrder.
  bool short_year = false;  ///< The century was left out.
  bool is_epoch = false;    ///< A count since 1970, which is in UTC although it has no offset.
};

/// The length of what a time such as 2024-06 or 2024Q2 names. Nothing for a day or less.
std::optional<Frequency> named_span(ParsedTime::Precision precision);

/// A time with no zone, or nothing if `start` is nothing.
inline std::optional<ParsedTime> time_at(std::optional<Stamp> start,
                                         ParsedTime::Precision precision) {
  if (!start) return std::nullopt;
  return ParsedTime{.local = *start, .zone = {}, .precision = precision};
}

/// Reads "2024-01-31" and "2024-01-31 13:45[:00]", which most large files hold, by position alone.
/// False for any other text. Returning an optional would cost more than the parsing.
bool parse_plain_iso(std::string_view text, ParsedTime& time);

/// Reads a date with an optional time and zone, or a month, quarter, week or year. A range gives
/// its start. Bare digits are read as 2024, 202401, 20240131, 2024013113 and so on.
std::optional<ParsedTime> parse_time(std::string_view text, DateOrder order);

struct YearWeek {
  int year = 0;
  int week = 0;  ///< From 0 to 53, so it need not be a week of ISO 8601.

  /// Its Monday, or nothing if ISO 8601 has no such week.
  [[nodiscard]] std::optional<ParsedTime> time() const;
};

/// Reads 202348, 2023-48, 48/2023 or KW 48.2023. Alone, many of these could be months too.
std::optional<YearWeek> parse_year_week(std::string_view text);

}  // namespace emmsp::calendar
