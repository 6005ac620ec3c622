// A series on its grid as the library's calls take it, whether it is whole or cut at a past origin.
#pragma once

#include <string>
#include <vector>

#include "commands/settings.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::commands {

/// Has no factors yet. It refers to `source`, and to `frequency`, which must be its step's text.
Series view_of(const grid::TimedSeries& source, const std::string& frequency,
               const Settings& settings);

/// Turns lengths of time into numbers of points. Throws Error if one does not suit the series.
void count_horizon(const Settings& settings, const grid::TimedSeries& source, Series& series);

/// Lists the coming steps in both series, if the clocks change among them. Gives the number of
/// points that the forecast needs.
int list_coming_steps(const Settings& settings, grid::TimedSeries& source, Series& series);

/// That number again, once they are listed.
int coming_points_of(const Series& series, const Options& options);

/// Gives a factor a value at the coming points that the clocks skip, which no row can. If they go
/// back, it is also continued to the number of steps, which calls other than a forecast go by.
void bridge_clock_changes(const grid::TimedSeries& source, int points, std::vector<double>& factor);

}  // namespace emmsp::commands
