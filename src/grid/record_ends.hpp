// Where a table of records really starts and ends. A misdated record lies far outside the others,
// and an export that is made during the day has only some of that day's records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "calendar/stamp.hpp"

namespace emmsp::grid {

/// The records of one day, of all series.
struct RecordDay {
  calendar::Stamp first = 0;
  calendar::Stamp last = 0;
  std::size_t records = 0;
  std::uint32_t row_number = 0;  ///< Of the first.
};

enum class End { first, last };

/// How many of the ascending `days` at one end hold only stray records.
std::size_t count_stray_days(std::span<const RecordDay> days, End end);

/// Whether the records miss at least `least_share` of those that the step at one end usually has.
/// `step` divides a day, and `by_minute` counts all records by their minute of the week.
bool is_cut_short(std::span<const RecordDay> days, std::span<const std::uint32_t> by_minute,
                  End end, calendar::Stamp step, double least_share);

}  // namespace emmsp::grid
