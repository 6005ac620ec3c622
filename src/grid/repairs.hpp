// The notes that say which rows were averaged or left out, and which points are gaps.
#pragma once

#include <span>

#include "grid/spacing.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::grid {

/// Notes the rows that share a point, and the weekend rows, whose point is -1. `wall_clock` says
/// that the times have no offsets, so that a clock change repeats or skips an hour.
void note_merged_rows(TimedRows rows, std::span<const int> points, bool is_exact, bool wall_clock,
                      const Vocabulary& words, TimedSeries& series);

/// `grid` is null for numbered points.
void note_gaps(std::span<const double> values, const calendar::TimeGrid* grid, bool wall_clock,
               TimedSeries& series);

}  // namespace emmsp::grid
