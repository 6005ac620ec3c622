// The grid module's entry for columns that are in memory, such as a data frame's.
//
//     grid::Columns columns;
//     columns.times = stamps;
//     columns.values = {{"load", numbers}};
//     const grid::TimedPanel panel = grid::make_panel(std::move(columns));
#pragma once

#include "core/threads.hpp"
#include "grid/columns.hpp"
#include "grid/options.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::grid {

/// Gives the series, timelines and notes that a file with the same rows would. An infinity is a
/// missing value. To count rows, give no value column. Throws Error if the table as a whole is
/// unusable, or if it holds one series and that is; otherwise a series that fails has its own
/// error. Rows are counted from 1.
TimedPanel make_panel(Columns columns, GridOptions options = {}, const Threads& threads = {});

}  // namespace emmsp::grid
