// Repairs, and the notes that say which rows were averaged or left out, and which points are gaps.
#pragma once

#include <span>
#include <string>

#include "grid/spacing.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::grid {

/// The point of a row that falls on a weekend among business days, or at a closed time.
inline constexpr int closed_point = -1;

/// Notes the rows that were averaged unasked, and the weekend rows. `wall_clock` says that the
/// times have no offsets, so that a clock change repeats or skips an hour.
void note_merged_rows(TimedRows rows, std::span<const int> points, bool is_exact, bool wall_clock,
                      const GridOptions& options, TimedSeries& series);

/// Fills a gap with the value before it, once the values have risen often and hardly ever fallen. A
/// meter that reports nothing has not moved, and any earlier reading would turn it back.
void hold_meter_readings(std::span<double> values, TimedSeries& series);

/// `advice` ends the note.
void note_gaps(std::span<const double> values, bool wall_clock, const Message& advice,
               TimedSeries& series);

/// For sums of regular rows. `counts` says how many values made each point.
void note_short_sums(std::span<const double> values, std::span<const int> counts,
                     TimedSeries& series);

Message closed_times_note(const calendar::TimeGrid& grid);

}  // namespace emmsp::grid
