#include "grid/repairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/wording.hpp"

namespace emmsp::grid {
namespace {

/// How often something happened, and where first.
struct Tally {
  std::size_t count = 0;
  std::size_t first = 0;

  void add(std::size_t position, std::size_t times = 1) {
    if (count == 0) first = position;
    count += times;
  }
};

/// How many points a clock change repeats or skips: those of one hour, or 0 if it has no effect.
std::size_t points_an_hour(calendar::Frequency frequency, bool wall_clock) {
  const bool shows = wall_clock && frequency.unit == calendar::Frequency::Unit::fixed &&
                     calendar::one_hour % frequency.count == 0;
  return shows ? calendar::one_hour / frequency.count : 0;
}

}  // namespace

void note_merged_rows(TimedRows rows, std::span<const int> points, bool is_exact, bool wall_clock,
                      const Vocabulary& words, TimedSeries& series) {
  const bool may_change = points_an_hour(series.timeline.frequency(), wall_clock) > 0;
  Tally clock_changes, repeats, weekends;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (points[row] < 0) {
      weekends.add(row);
    } else if (is_exact && row > 0 && points[row] == points[row - 1]) {
      (may_change && calendar::clocks_may_change(rows.stamps[row]) ? clock_changes : repeats)
          .add(row);
    }
  }
  const auto note = [&](const Tally& tally, std::string_view noun, std::string_view what) {
    if (tally.count == 0) return;
    series.notes.push_back(fmt::format("averaged {}{}, first {} on {}", count_of(tally.count, noun),
                                       what, series.timeline.format(points[tally.first]),
                                       words.row(rows.numbers[tally.first])));
  };
  note(clock_changes, "repeated time", " where the clock went back");
  note(repeats, "repeated time", "");
  if (weekends.count > 0) {
    series.notes.push_back(
        fmt::format("left out {} among business days, first on {}; to keep weekends add {}",
                    count_of(weekends.count, "weekend row"),
                    words.row(rows.numbers[weekends.first]), words.option("freq", "D")));
  }
}

void note_gaps(std::span<const double> values, const calendar::TimeGrid* grid, bool wall_clock,
               TimedSeries& series) {
  const std::size_t hour = grid != nullptr ? points_an_hour(grid->frequency, wall_clock) : 0;
  Tally gaps, skipped_hours;
  for (std::size_t start = 0; start < values.size(); ++start) {
    if (!std::isnan(values[start])) continue;
    std::size_t end = start;
    while (std::isnan(values[end])) ++end;
    gaps.add(start, end - start);
    if (end - start == hour &&
        calendar::clocks_may_change(grid->at(static_cast<std::int64_t>(start))))
      skipped_hours.add(start);
    start = end;
  }
  if (gaps.count == 0) return;
  const auto when = [&](const Tally& tally) {
    return series.timeline.format(static_cast<std::int64_t>(tally.first));
  };
  std::string note = fmt::format("filled {} from earlier values, first at {}",
                                 count_of(gaps.count, "missing point"), when(gaps));
  if (skipped_hours.count > 0)
    note += fmt::format("; the gap at {} may be the hour that a clock change skipped",
                        when(skipped_hours));
  series.notes.push_back(note);
}

}  // namespace emmsp::grid
