// The notes that say what was done to a series, and what looks wrong with it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/read.hpp"
#include "io/spacing.hpp"

namespace emmsp::io {

/// Notes the rows that share a point, and those whose point is -1. Only a `wall_clock` has clock
/// changes.
void note_merged_rows(TimedRows rows, std::span<const int> points, bool is_exact, bool wall_clock,
                      Series& series);

/// `grid` is null for numbered points.
void note_gaps(const calendar::TimeGrid* grid, bool wall_clock, Series& series);

void note_sentinels(const std::vector<std::string>& factor_names, Series& series);

}  // namespace emmsp::io
