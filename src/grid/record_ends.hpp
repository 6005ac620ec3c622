// Where a table of records really starts and ends. A misdated record lies far outside the others,
// and an export that is made during the day has only some of that day's records.
#pragma once

#include <algorithm>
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

  void add(const RecordDay& more) {
    if (records == 0 || more.first < first) first = more.first, row_number = more.row_number;
    last = records == 0 ? more.last : std::max(last, more.last);
    records += more.records;
  }
};

enum class RecordEnd { first, last };

/// How many of the ascending `days` at one end hold only stray records. Unless the rows
/// `are_records`, a gap alone shows nothing, and strays must also be far fewer than a day's rows.
std::size_t count_stray_days(std::span<const RecordDay> days, RecordEnd end, bool are_records);

/// Whether the records miss at least `least_share` of those that the step at one end usually has.
/// `step` divides a day, and `by_minute` counts all records by their minute of the week.
bool is_cut_short(std::span<const RecordDay> days, std::span<const std::uint32_t> by_minute,
                  RecordEnd end, calendar::Stamp step, double least_share);

}  // namespace emmsp::grid
