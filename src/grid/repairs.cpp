#include "grid/repairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/wording.hpp"

namespace emmsp::grid {
namespace {

using calendar::ClockChange;

/// How often something happened, and where first.
struct Occurrences {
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
                      const GridOptions& options, TimedSeries& series) {
  const Vocabulary& words = options.vocabulary;
  const bool may_change = points_an_hour(series.timeline.frequency(), wall_clock) > 0;
  Occurrences clock_changes, repeats, weekends;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (points[row] == closed_point) {
      weekends.add(row);
    } else if (!options.aggregate && row > 0 && points[row] == points[row - 1]) {
      const bool went_back = is_exact && may_change &&
                             calendar::clocks_may_change(rows.stamps[row], ClockChange::back);
      (went_back ? clock_changes : repeats).add(row);
    }
  }
  const auto note = [&](const Occurrences& tally, const char* what, const Message& advice) {
    series.notes.emplace_back(
        "averaged {}{}, first {} on {}{}", count_of(tally.count, "repeated time"), what,
        series.timeline.format(points[tally.first]), words.row(rows.numbers[tally.first]), advice);
  };
  if (clock_changes.count > 0) note(clock_changes, " where the clock went back", "");
  if (is_exact && repeats.count > 0) note(repeats, "", Message("; {}", records_advice));
  if (!is_exact && !options.aggregate) {
    series.notes.emplace_back(
        "the rows were put on a step of {}{}", calendar::describe(series.timeline.frequency()),
        repeats.count == 0
            ? ""
            : Message(", and those that share a step were averaged; {}", records_advice));
  }
  if (weekends.count > 0) {
    series.notes.emplace_back(
        "left out {} among business days, first on {}; to keep weekends add {--freq D}",
        count_of(weekends.count, "weekend row"), words.row(rows.numbers[weekends.first]));
  }
}

void hold_meter_readings(std::span<double> values, TimedSeries& series) {
  constexpr int fewest_rises = 4, rises_per_reset = 50;
  int rises = 0, falls = 0;
  double last = values.front();
  Occurrences held;
  for (std::size_t point = 1; point < values.size(); ++point) {
    if (!std::isnan(values[point])) {
      rises += values[point] > last ? 1 : 0;
      falls += values[point] < last ? 1 : 0;
      last = values[point];
    } else if (rises >= fewest_rises + rises_per_reset * falls) {
      values[point] = last;
      held.add(point);
    }
  }
  if (held.count == 0) return;
  series.notes.emplace_back(
      "the values rise like a meter's, so {} without a reading kept the one before, first at {}; "
      "to leave gaps add {--fill past}",
      count_of(held.count, "step"), series.timeline.format(static_cast<std::int64_t>(held.first)));
}

void note_gaps(std::span<const double> values, bool wall_clock, const Message& advice,
               TimedSeries& series) {
  const calendar::Timeline& timeline = series.timeline;
  const std::size_t hour = points_an_hour(timeline.frequency(), wall_clock);
  const auto is_gap = [&](std::size_t point) {
    return std::isnan(values[point]) && !timeline.is_skipped(static_cast<std::int64_t>(point));
  };
  Occurrences gaps, skipped_hours;
  for (std::size_t start = 0; start < values.size(); ++start) {
    if (!is_gap(start)) continue;
    std::size_t end = start;
    while (is_gap(end)) ++end;
    gaps.add(start, end - start);
    if (end - start == hour &&
        calendar::clocks_may_change(timeline.local_time(static_cast<std::int64_t>(start)),
                                    ClockChange::forward))
      skipped_hours.add(start);
    start = end;
  }
  series.gaps = gaps.count;
  if (gaps.count == 0) return;
  const auto when = [&](const Occurrences& tally) {
    return series.timeline.format(static_cast<std::int64_t>(tally.first));
  };
  const Message clock_change =
      skipped_hours.count == 0
          ? ""
          : Message("; the gap at {} may be the hour that a clock change skipped",
                    when(skipped_hours));
  series.notes.emplace_back("filled {} from earlier values, first at {}{}{}",
                            count_of(gaps.count, "missing point"), when(gaps), clock_change,
                            advice);
}

void note_short_sums(std::span<const double> values, std::span<const int> counts,
                     TimedSeries& series) {
  std::vector<int> sorted(counts.begin(), counts.end());
  const auto middle = sorted.begin() + std::ssize(sorted) / 2;
  std::nth_element(sorted.begin(), middle, sorted.end());
  // February is short, and so is the day on which the clocks go forward.
  const bool monthly = series.timeline.frequency().unit == calendar::Frequency::Unit::months;
  const double least = *middle * (monthly ? 0.79 : 0.95);
  Occurrences lacking;
  for (std::size_t point = 0; point < values.size(); ++point) {
    if (!std::isnan(values[point]) && counts[point] > 0 && counts[point] < least)
      lacking.add(point);
  }
  if (lacking.count == 0) return;
  series.notes.emplace_back(
      "{} had fewer values than the usual {} and may add up too low, first at {}",
      count_of(lacking.count, "step"), *middle,
      series.timeline.format(static_cast<std::int64_t>(lacking.first)));
}

Message closed_times_note(const calendar::TimeGrid& grid) {
  const auto all = static_cast<std::size_t>(calendar::one_week / grid.frequency.count);
  std::array<bool, 7> is_open{};
  for (const calendar::Stamp time : *grid.open) is_open[time / calendar::one_day] = true;
  constexpr std::array names{"Monday", "Tuesday",  "Wednesday", "Thursday",
                             "Friday", "Saturday", "Sunday"};
  std::string days;
  for (std::size_t day = 0; day < names.size(); ++day) {
    if (!is_open[day]) days.append(days.empty() ? "" : ", ").append(names[day]);
  }
  const std::string what =
      all == 7 ? days
               : fmt::format("{} of the week's {} steps{}{}", all - grid.open->size(), all,
                             days.empty() ? "" : ", with all of ", days);
  return {"left out as closed the times of the week that never have a row: {}", what};
}

}  // namespace emmsp::grid
