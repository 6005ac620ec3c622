// Times of day and zones as text.
#pragma once

#include <optional>
#include <string_view>

#include "calendar/cursor.hpp"
#include "calendar/stamp.hpp"
#include "calendar/timeline.hpp"

namespace emmsp::calendar {

/// Which spellings besides 13:45 may be a time, given what stands before it.
struct ClockSpellings {
  bool compact = false;  ///< 1345 and 13
  bool dotted = false;   ///< 13.45
};

/// Takes a time from 00:00 to 24:00, with optional seconds, their fraction and AM or PM.
std::optional<Stamp> take_clock(Cursor& cursor, ClockSpellings spellings);

/// Takes "Z", "UTC" or an offset. A name such as "CET" is taken too, but gives no zone, because
/// names are not unique.
Zone take_zone(Cursor& cursor);

/// Reads a cell that holds a time of day, or a range of them, of which the start counts.
std::optional<Stamp> parse_clock(std::string_view text);

}  // namespace emmsp::calendar
