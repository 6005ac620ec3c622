// The part of Placer that ties a series to its offsets from UTC, or to a time zone.
#include <algorithm>
#include <cmath>
#include <utility>

#include "calendar/open_times.hpp"
#include "core/wording.hpp"
#include "grid/placement.hpp"

namespace emmsp::grid {
namespace {

/// The offset of the last of some local times. One that the clocks repeat is of the second pass if
/// a time has come twice since they went back.
calendar::Zone last_offset(calendar::Stamps stamps, const calendar::TimeZone& time_zone) {
  const calendar::TimeZone::Offsets offsets = time_zone.offsets_of(stamps.back());
  const auto repeated =
      std::ranges::lower_bound(stamps, offsets.transition + offsets.after.offset());
  const bool is_second_pass =
      offsets.jump() < 0 && std::adjacent_find(repeated, stamps.end()) != stamps.end();
  return is_second_pass ? offsets.after : offsets.before;
}

}  // namespace

/// A grid of instants is moved to the last value's offset, which future stamps keep unless there is
/// a time zone.
calendar::Timeline Placer::make_timeline(const IdRows& rows, RowRange extent,
                                         calendar::TimeGrid grid) {
  const auto& time_zone = options_.time_zone;
  if (rows.zones.empty() && !time_zone) return calendar::Timeline(std::move(grid));
  const calendar::Zone last = rows.zones.empty()
                                  ? last_offset(rows.stamps.first(extent.end), *time_zone)
                                  : rows.zones[extent.end - 1];
  const bool is_daily = calendar::is_daily_or_coarser(grid.frequency);
  std::vector<calendar::ZoneChange> changes;
  for (std::size_t row = extent.first; row < extent.end && !time_zone && !is_daily; ++row) {
    const calendar::ZoneChange change{points_[row - extent.first], rows.zones[row]};
    if (changes.empty() || changes.back().zone != change.zone) changes.push_back(change);
  }
  if (changes.empty()) changes.push_back({0, last});
  if (changes.size() > 1 && !rows.clock) {
    panel_.add_note(
        "the offsets change with the clocks, so {--tz} is needed, with a zone such as "
        "Europe/Berlin; "
        "without it, a forecast is an hour off after their next change");
  }
  const calendar::Stamp shift = rows.clock && !is_daily ? last.offset() - rows.clock->offset() : 0;
  grid.origin += shift;
  if (grid.open && shift != 0) grid.open = calendar::shifted(*grid.open, shift);
  calendar::Timeline timeline(std::move(grid), std::move(changes), !rows.clock);
  // Where absent rows count as 0, a series is extended to the end of the table.
  const calendar::Stamp own_end = rows.stamps[extent.end - 1] - rows.clock.value_or(last).offset();
  const bool has_later_end = fills_zeros_ && !rows.zones.empty();
  timeline.follow(time_zone,
                  has_later_end ? std::max(own_end, coverage_->latest_instant) : own_end);
  return timeline;
}

/// Exports without offsets often keep a row for the hour that the clocks skip in spring.
void Placer::blank_skipped_times(TimedSeries& series) {
  const std::span<double> values = appended_values();
  std::size_t count = 0;
  std::int64_t first = 0;
  for (std::int64_t point = std::ssize(values) - 1; point >= 0; --point) {
    if (!is_real(values[point]) || !series.timeline.is_skipped(point)) continue;
    values[point] = NAN;
    ++count;
    first = point;
  }
  if (count == 0) return;
  series.notes.emplace_back("left out {} at a time that the clocks of {--tz} skip, first at {}",
                            count_of(count, "value"),
                            calendar::to_text(series.timeline.local_time(first)));
}

}  // namespace emmsp::grid
