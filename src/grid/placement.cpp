#include "grid/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "grid/limits.hpp"
#include "grid/repairs.hpp"
#include "grid/sentinel.hpp"

namespace emmsp::grid {
namespace {

bool is_real(double value) { return !std::isnan(value); }

/// Appends a value for each point: the mean of its rows' real values, or NaN if it has none.
void append_means(std::span<const double> values, std::span<const int> points,
                  std::vector<double>& out) {
  const std::size_t start = out.size();
  out.resize(start + *std::max_element(points.begin(), points.end()) + 1,
             std::numeric_limits<double>::quiet_NaN());
  int current = -1, count = 0;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (points[row] < 0 || !is_real(values[row])) continue;
    count = points[row] == current ? count + 1 : 1;
    current = points[row];
    double& mean = out[start + current];
    // A running mean, because the sum of two huge values would overflow.
    mean = count == 1 || mean == values[row] ? values[row]
                                             : mean * ((count - 1.0) / count) + values[row] / count;
  }
}

/// Whether the point after the last value is still within the cutoff.
bool ends_before(const Cutoff& cutoff, const IdRows& rows, std::size_t last_row,
                 const calendar::TimeGrid& grid, std::int64_t points) {
  const calendar::Zone zone = rows.zones.empty() ? rows.clock : rows.zones[last_row];
  const calendar::Stamp shift =
      calendar::is_daily_or_coarser(grid.frequency) ? 0 : zone.offset() - rows.clock.offset();
  return !cutoff.excludes(grid.at(points) + shift, zone);
}

}  // namespace

void Placer::add(std::string name, const IdRows& rows, std::size_t column) {
  TimedSeries series;
  try {
    append_series(rows, rows.of(columns_.values[column]), series);
  } catch (const Error& error) {
    panel_.values.resize(panel_.offsets.back());
    for (std::vector<double>& factor : panel_.factors) factor.resize(panel_.factor_offsets.back());
    panel_.add_failed(std::move(name), error.what());
    return;
  }
  series.id = std::move(name);
  panel_.series.push_back(std::move(series));
  panel_.offsets.push_back(panel_.values.size());
  panel_.factor_offsets.push_back(panel_.factors.empty() ? 0 : panel_.factors[0].size());
}

void Placer::append_series(const IdRows& rows, std::span<const double> values,
                           TimedSeries& series) {
  const Extent extent = find_extent(values);
  if (rows.stamps.empty() || options_.frequency == calendar::Frequency{}) {
    append_in_row_order(rows, values, extent, series);
  } else {
    append_by_time(rows, values, extent, series);
  }
  if (extent.first > 0) {
    series.notes.push_back(
        fmt::format("dropped {} with no value at the start", count_of(extent.first, "row")));
  }
  // With factors, rows without a value at the end are expected: they give the factors' future.
  if (extent.end < values.size() && columns_.factors.empty()) {
    series.notes.push_back(
        fmt::format("dropped {} with no value at the end; the last value is at {}",
                    count_of(values.size() - extent.end, "row"),
                    series.timeline.format(std::ssize(appended_values()) - 1)));
  }
  if (const auto warning = sentinel_warning(appended_values(), options_.vocabulary))
    series.notes.push_back(*warning);
  for (std::size_t f = 0; f < panel_.factors.size(); ++f) {
    const auto factor = std::span(panel_.factors[f]).subspan(panel_.factor_offsets.back());
    if (const auto warning = sentinel_warning(factor, options_.vocabulary))
      series.notes.push_back(
          fmt::format("in column {}, {}", cite(panel_.factor_names[f]), *warning));
  }
}

Placer::Extent Placer::find_extent(std::span<const double> values) const {
  const auto first = std::find_if(values.begin(), values.end(), is_real);
  if (first == values.end()) {
    const Vocabulary& words = options_.vocabulary;
    words.refuse(0, options_.cutoff
                        ? fmt::format("there are no values up to {}; choose a later one",
                                      words.option("cutoff"))
                        : fmt::format("every value is missing; check {} and {}",
                                      words.option("value"), words.option("na")));
  }
  const auto last = std::find_if(values.rbegin(), values.rend(), is_real);
  return {static_cast<std::size_t>(first - values.begin()),
          static_cast<std::size_t>(values.rend() - last)};
}

/// Takes each row as the next point.
void Placer::append_in_row_order(const IdRows& rows, std::span<const double> values, Extent extent,
                                 TimedSeries& series) {
  const auto first = static_cast<std::ptrdiff_t>(extent.first);
  series.timeline = calendar::Timeline({{}, first + 1, {}});
  panel_.values.insert(panel_.values.end(), values.begin() + first,
                       values.begin() + static_cast<std::ptrdiff_t>(extent.end));
  for (std::size_t f = 0; f < panel_.factors.size(); ++f) {
    const std::span<const double> factor = rows.of(columns_.factors[f]);
    panel_.factors[f].insert(panel_.factors[f].end(), factor.begin() + first, factor.end());
  }
  note_gaps(appended_values(), nullptr, false, series);
}

void Placer::append_by_time(const IdRows& rows, std::span<const double> values, Extent extent,
                            TimedSeries& series) {
  const Vocabulary& words = options_.vocabulary;
  const std::size_t count = extent.end - extent.first;
  const TimedRows timed{rows.stamps.subspan(extent.first, count),
                        rows.numbers.subspan(extent.first, count)};
  const Spacing& spacing = spacing_of(timed);
  if (!spacing.note.empty()) series.notes.push_back(spacing.note);
  calendar::Binning binning = spacing.binning;
  find_points(rows, extent, binning);
  const auto past_points = std::span(points_).first(count);
  series.timeline = make_timeline(rows, extent, binning.grid);

  append_means(values.subspan(extent.first), past_points, panel_.values);
  while (!appended_values().empty() && !is_real(panel_.values.back())) panel_.values.pop_back();
  const std::span<const double> placed = appended_values();
  if (placed.empty() || !is_real(placed.front())) {
    words.refuse(timed.numbers.front(),
                 "the first value falls on a weekend among business days; remove the row, or add " +
                     words.option("freq", "D"));
  }
  for (std::size_t f = 0; f < panel_.factors.size(); ++f)
    append_means(rows.of(columns_.factors[f]).subspan(extent.first), points_, panel_.factors[f]);

  const bool wall_clock = rows.zones.empty();
  note_merged_rows(timed, past_points, spacing.is_exact, wall_clock, words, series);
  note_gaps(placed, &binning.grid, wall_clock, series);
  // The user should know if the forecast starts before the cutoff. Where rows without a value come
  // in between, the note about dropping them says so already.
  const bool notes_dropped_rows = extent.end < rows.count && columns_.factors.empty();
  if (options_.cutoff && !notes_dropped_rows &&
      ends_before(*options_.cutoff, rows, extent.end - 1, binning.grid, std::ssize(placed))) {
    series.notes.push_back(
        fmt::format("the last value up to {} is at {}, and the forecast starts after it",
                    words.option("cutoff"), series.timeline.format(std::ssize(placed) - 1)));
  }
}

/// The series of a table often have the same times, and then share the work of finding their step.
const Spacing& Placer::spacing_of(TimedRows rows) {
  if (!std::equal(rows.stamps.begin(), rows.stamps.end(), last_stamps_.begin(),
                  last_stamps_.end())) {
    last_spacing_ = choose_spacing(rows, columns_.has_stamps(), options_);
    last_stamps_ = rows.stamps;
  }
  return last_spacing_;
}

/// Fills `points_`, and moves the grid's origin to the first value.
void Placer::find_points(const IdRows& rows, Extent extent, calendar::Binning& binning) {
  calendar::TimeGrid& grid = binning.grid;
  const auto index_of = [&](std::size_t row) {
    return grid.index_of(rows.stamps[row] + binning.lead);
  };
  const bool weekdays_only = grid.frequency.unit == calendar::Frequency::Unit::business_days;
  std::size_t first = extent.first;
  while (weekdays_only && first + 1 < extent.end && calendar::is_weekend(rows.stamps[first]))
    ++first;
  grid.origin = grid.at(index_of(first));
  const std::int64_t last_future = index_of(extent.end - 1) + limits::horizon;
  const std::size_t end = columns_.factors.empty() ? extent.end : rows.count;
  points_.clear();
  points_.reserve(end - extent.first);
  std::int64_t point = 0;
  for (std::size_t row = extent.first; row < end; ++row) {
    const std::int64_t previous = std::exchange(point, index_of(row));
    // The factors' future ends at a long gap, so that one mistyped year cannot take all the memory.
    if (row >= extent.end && (point > last_future || point > previous + limits::free_points / 10))
      break;
    const bool left_out = weekdays_only && calendar::is_weekend(rows.stamps[row]) && row != first;
    points_.push_back(left_out ? -1 : static_cast<int>(point));
  }
}

/// Future stamps keep the last value's offset from UTC, so the grid is moved to that zone.
calendar::Timeline Placer::make_timeline(const IdRows& rows, Extent extent,
                                         calendar::TimeGrid grid) const {
  std::vector<calendar::ZoneChange> changes;
  for (std::size_t row = extent.first; row < extent.end && !rows.zones.empty(); ++row) {
    if (changes.empty() || changes.back().zone != rows.zones[row])
      changes.push_back({points_[row - extent.first], rows.zones[row]});
  }
  if (!changes.empty() && !calendar::is_daily_or_coarser(grid.frequency))
    grid.origin += changes.back().zone.offset() - rows.clock.offset();
  return calendar::Timeline(grid, std::move(changes));
}

/// The values so far of the series that is being added.
std::span<const double> Placer::appended_values() const {
  return std::span(panel_.values).subspan(panel_.offsets.back());
}

}  // namespace emmsp::grid
