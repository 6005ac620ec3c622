// A horizon that is given as a length of time, such as 36h, 30d or 3M.
#pragma once

#include "calendar/frequency.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::commands {

/// How many whole steps of a series fit in `length`, counted from its first coming point. Closed
/// times, such as weekends among business days, use up the length but give no steps.
/// Throws Error without timestamps, if no step fits, or if too many do.
int steps_within(calendar::Frequency length, const grid::TimedSeries& series);

/// The same for each run of a summary. Runs are equally long, so it also throws Error if `length`
/// is in months and the series' steps are not, or is no whole number of steps.
int steps_in_run(calendar::Frequency length, const grid::TimedSeries& series);

}  // namespace emmsp::commands
