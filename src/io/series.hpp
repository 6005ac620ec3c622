// Stage 10: a group's rows become regular series.
#pragma once

#include <cstddef>

#include "io/group.hpp"
#include "io/read.hpp"

namespace emmsp::io {

/// Puts a group's rows in order of time. Afterwards stamps with zones are instants on the clock of
/// one zone, unless they are daily readings, which follow the local clock.
void sort_rows(Group& group, const GridRules& rules);

/// Makes the series of a sorted group's `slot`-th value column, and releases that column. Throws
/// Error if there is none to make.
void make_series(Group& group, std::size_t slot, const GridRules& rules, Series& series);

}  // namespace emmsp::io
