#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grid/timed_panel.hpp"
#include "report/chart.hpp"

namespace emmsp::pages {

/// A position's time as the `ds` column gives it.
inline std::string time_text(const grid::TimedSeries& series, std::size_t position) {
  return series.timeline.format(static_cast<std::int64_t>(position));
}

/// An axis over a series' positions `first` to `last`, with ticks where years, months, days, hours
/// or minutes begin. It refers to `series`.
report::Axis time_axis(const grid::TimedSeries& series, std::size_t first, std::size_t last);

/// Where that axis puts a position. It counts from 1, as `ds` does without timestamps.
inline double time_place(std::size_t position) { return static_cast<double>(position + 1); }

/// The same for `count` points, from position `first` on.
std::vector<double> time_places(std::size_t first, std::size_t count);

}  // namespace emmsp::pages
