#include "io/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/wording.hpp"
#include "io/limits.hpp"
#include "io/message.hpp"
#include "io/repairs.hpp"
#include "io/spacing.hpp"

namespace emmsp::io {
namespace {

using calendar::Frequency;
using calendar::Stamp;

bool is_real(double value) { return !std::isnan(value); }

template <typename T>
void reorder(std::vector<T>& items, const std::vector<std::uint32_t>& order) {
  if (items.empty()) return;
  std::vector<T> sorted;
  sorted.reserve(order.size());
  for (const std::uint32_t row : order) sorted.push_back(items[row]);
  items = std::move(sorted);
}

/// The rows [first, end) from the first value to the last.
struct Extent {
  std::size_t first = 0;
  std::size_t end = 0;
};

Extent find_extent(const std::vector<double>& values, const GridRules& rules) {
  const auto first = std::find_if(values.begin(), values.end(), is_real);
  if (first == values.end()) {
    refuse(rules.file, 0,
           rules.cutoff ? "there are no values up to --cutoff; choose a later one"
                        : "every value is missing; check --value and --na");
  }
  const auto last = std::find_if(values.rbegin(), values.rend(), is_real);
  return {static_cast<std::size_t>(first - values.begin()),
          static_cast<std::size_t>(values.rend() - last)};
}

/// Takes each row as the next point.
void number_rows(Group& group, Track& track, Extent extent, const GridRules& rules,
                 Series& series) {
  const auto first = static_cast<std::ptrdiff_t>(extent.first);
  series.timeline = calendar::Timeline({{}, first + 1, {}});
  for (std::size_t slot = rules.value_columns; slot < group.tracks.size(); ++slot) {
    series.factors.emplace_back(group.tracks[slot].values.begin() + first,
                                group.tracks[slot].values.end());
  }
  series.values = std::move(track.values);
  series.values.resize(extent.end);
  series.values.erase(series.values.begin(), series.values.begin() + first);
  series.values.shrink_to_fit();
}

/// The point of each row from the first value on, or -1 for a row that is left out.
std::vector<int> place_rows(const Group& group, Extent extent, Spacing& spacing, bool with_future) {
  calendar::TimeGrid& grid = spacing.binning.grid;
  const auto index_of = [&](std::size_t row) {
    return grid.index_of(group.stamps[row] + spacing.binning.lead);
  };
  const bool weekdays_only = grid.frequency.unit == Frequency::Unit::business_days;
  std::size_t first = extent.first;
  while (weekdays_only && first + 1 < extent.end && calendar::is_weekend(group.stamps[first]))
    ++first;
  grid.origin = grid.at(index_of(first));
  const std::int64_t last_future = index_of(extent.end - 1) + limits::horizon;
  std::vector<int> points;
  std::int64_t point = 0;
  points.reserve(group.stamps.size() - extent.first);
  for (std::size_t row = extent.first; row < (with_future ? group.stamps.size() : extent.end);
       ++row) {
    const std::int64_t previous = std::exchange(point, index_of(row));
    // One stray date among the future rows must not cost memory either.
    if (row >= extent.end && (point > last_future || point > previous + limits::free_points / 10))
      break;
    points.push_back(weekdays_only && calendar::is_weekend(group.stamps[row]) && row != first
                         ? -1
                         : static_cast<int>(point));
  }
  return points;
}

/// Averages the real values that share a point.
std::vector<double> average(std::span<const double> values, std::span<const int> points) {
  std::vector<double> placed(*std::max_element(points.begin(), points.end()) + 1,
                             std::numeric_limits<double>::quiet_NaN());
  int current = -1, count = 0;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (points[row] < 0 || !is_real(values[row])) continue;
    count = points[row] == current ? count + 1 : 1;
    current = points[row];
    double& mean = placed[current];
    // In this form the mean of two huge values does not overflow.
    mean = count == 1 || mean == values[row] ? values[row]
                                             : mean * ((count - 1.0) / count) + values[row] / count;
  }
  return placed;
}

/// Moves the grid to the clock of the last value, whose zone the future keeps.
calendar::Timeline make_timeline(const Group& group, Extent extent, std::span<const int> points,
                                 calendar::TimeGrid grid) {
  std::vector<calendar::ZoneChange> changes;
  for (std::size_t row = extent.first; row < extent.end && !group.zones.empty(); ++row) {
    if (changes.empty() || changes.back().zone != group.zones[row])
      changes.push_back({points[row - extent.first], group.zones[row]});
  }
  if (!changes.empty() && !calendar::is_daily_or_coarser(grid.frequency))
    grid.origin += changes.back().zone.offset() - group.clock.offset();
  return calendar::Timeline(grid, std::move(changes));
}

/// Rows without a value are noted as dropped, but where there are no rows nothing else would tell
/// that the forecast starts before the cutoff.
void note_early_end(const Group& group, std::size_t last_row, const calendar::TimeGrid& grid,
                    const Cutoff& cutoff, Series& series) {
  const std::int64_t count = std::ssize(series.values);
  const calendar::Zone zone = group.zones.empty() ? group.clock : group.zones[last_row];
  const Stamp shift =
      calendar::is_daily_or_coarser(grid.frequency) ? 0 : zone.offset() - group.clock.offset();
  if (cutoff.excludes(grid.at(count) + shift, zone)) return;
  series.notes.push_back(
      fmt::format("the last value up to --cutoff is at {}, and the forecast starts after it",
                  series.timeline.format(count - 1)));
}

void place_on_grid(const Group& group, const Track& track, Extent extent, const GridRules& rules,
                   Series& series) {
  const std::size_t count = extent.end - extent.first;
  const TimedRows rows{std::span(group.stamps).subspan(extent.first, count),
                       std::span(group.lines).subspan(extent.first, count)};
  Spacing spacing = choose_spacing(rows, rules, series.notes);
  const std::vector<int> points = place_rows(group, extent, spacing, !rules.factor_names.empty());
  const auto past_points = std::span(points).first(count);
  series.timeline = make_timeline(group, extent, points, spacing.binning.grid);
  series.values = average(std::span(track.values).subspan(extent.first), past_points);
  while (!series.values.empty() && !is_real(series.values.back())) series.values.pop_back();
  if (series.values.empty() || !is_real(series.values.front())) {
    refuse(
        rules.file, rows.lines.front(),
        "the first value falls on a weekend among business days; remove the row, or add --freq D");
  }
  for (std::size_t slot = rules.value_columns; slot < group.tracks.size(); ++slot) {
    series.factors.push_back(
        average(std::span(group.tracks[slot].values).subspan(extent.first), points));
  }
  note_merged_rows(rows, past_points, spacing.is_exact, group.zones.empty(), series);
  note_gaps(&spacing.binning.grid, group.zones.empty(), series);
  const bool notes_dropped_rows = extent.end < group.stamps.size() && rules.factor_names.empty();
  if (rules.cutoff && !notes_dropped_rows) {
    note_early_end(group, extent.end - 1, spacing.binning.grid, *rules.cutoff, series);
  }
}

}  // namespace

void sort_rows(Group& group, const GridRules& rules) {
  std::vector<Stamp>& stamps = group.stamps;
  const auto at_same_hour = [&](Stamp stamp) {
    return calendar::time_of_day(stamp - stamps.front()) == 0;
  };
  const bool by_day = rules.given && calendar::is_daily_or_coarser(*rules.given);
  if (!group.zones.empty()) group.clock = group.zones.front();
  // Two stamps at one local hour may as well be the repeated hour of a clock change.
  if (!group.zones.empty() && !by_day &&
      (stamps.front() == stamps.back() ||
       !std::all_of(stamps.begin(), stamps.end(), at_same_hour))) {
    for (std::size_t row = 0; row < stamps.size(); ++row)
      stamps[row] += group.clock.offset() - group.zones[row].offset();
  }
  if (std::is_sorted(stamps.begin(), stamps.end())) return;
  std::vector<std::uint32_t> order(stamps.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return stamps[a] < stamps[b]; });
  reorder(stamps, order);
  reorder(group.zones, order);
  reorder(group.lines, order);
  for (Track& track : group.tracks) reorder(track.values, order);
}

void make_series(Group& group, std::size_t slot, const GridRules& rules, Series& series) {
  Track track = std::move(group.tracks[slot]);
  const Extent extent = find_extent(track.values, rules);
  const std::size_t dropped = track.values.size() - extent.end;
  if (group.stamps.empty() || rules.given == Frequency{}) {
    number_rows(group, track, extent, rules, series);
    note_gaps(nullptr, false, series);
  } else {
    place_on_grid(group, track, extent, rules, series);
  }
  if (extent.first > 0) {
    series.notes.push_back(
        fmt::format("dropped {} with no value at the start", count_of(extent.first, "row")));
  }
  // With factors, such rows are how a file gives their future.
  if (dropped > 0 && rules.factor_names.empty()) {
    series.notes.push_back(fmt::format(
        "dropped {} with no value at the end; the last value is at {}", count_of(dropped, "row"),
        series.timeline.format(std::ssize(series.values) - 1)));
  }
  note_sentinels(rules.factor_names, series);
}

}  // namespace emmsp::io
