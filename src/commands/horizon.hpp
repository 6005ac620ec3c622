// A horizon that is given in time: as a length such as 36h, an end, or the period under way.
#pragma once

#include "calendar/frequency.hpp"
#include "commands/settings.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::commands {

/// How many whole steps of a series fit in `length`, counted from its first coming point. Closed
/// times, such as weekends among business days, use up the length but give no steps.
/// Throws Error without timestamps, if no step fits, or if too many do.
int steps_within(calendar::Frequency length, const grid::TimedSeries& series);

/// The same for each run of a summary. Runs are equally long, so it also throws Error if `length`
/// is in months and the series' steps are not, or is no whole number of steps.
int steps_in_run(calendar::Frequency length, const grid::TimedSeries& series);

/// Throws a usage error unless an option's text is empty, a time or a point's number.
void validate_time(std::string_view option, const std::string& text, const Settings& settings);

/// The calendar periods of --summarize, from before any date on.
std::optional<calendar::TimeGrid> summary_periods(const Settings& settings);

/// The rows that the options ask of a series. Throws Error if they do not suit it.
plan::RowRule row_rule(const Settings& settings, const grid::TimedSeries& series);

/// The points up to --until, or with no horizon to the end of the period under way; else 0. A
/// backtest, whose origins lie anywhere in a period, gets those of the longest period.
int points_to_end(const Settings& settings, const grid::TimedSeries& series);

}  // namespace emmsp::commands
