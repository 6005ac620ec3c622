// The part of Timeline that deals with offsets from UTC and with changes of the clocks.
#include <algorithm>
#include <tuple>

#include "calendar/timeline.hpp"

namespace emmsp::calendar {

void Timeline::follow(std::shared_ptr<const TimeZone> time_zone, Stamp last_instant) {
  time_zone_ = std::move(time_zone);
  last_instant_ = last_instant;
}

bool Timeline::has_offsets() const { return !zones_.empty() && !is_daily_or_coarser(frequency()); }

/// Needs a zone. The one before the result is the point's.
std::vector<ZoneChange>::const_iterator Timeline::next_change(std::int64_t point) const {
  return std::partition_point(zones_.begin() + 1, zones_.end(),
                              [&](const ZoneChange& change) { return change.index <= point; });
}

Zone Timeline::zone_of_point(std::int64_t point) const {
  if (!has_offsets()) return {};
  if (!time_zone_) return next_change(point)[-1].zone;
  if (!is_local_) return time_zone_->at(grid_.at(point) - zones_.back().zone.offset());
  // Once the clocks have gone back, a repeated point stands for its second pass.
  const TimeZone::Offsets offsets = time_zone_->offsets_of(grid_.at(point));
  const bool is_second_pass =
      frequency().count <= -offsets.jump() && last_instant_ >= offsets.transition;
  return is_second_pass ? offsets.after : offsets.before;
}

bool Timeline::is_listed(std::int64_t index) const {
  return coming_ && index >= coming_->origin &&
         index - coming_->origin < std::ssize(coming_->times);
}

Zone Timeline::zone_at(std::int64_t index) const {
  return is_listed(index) ? coming_->zones[index - coming_->origin]
                          : zone_of_point(point_of(index));
}

Stamp Timeline::time_of_point(std::int64_t point) const {
  if (is_local_ || !has_offsets()) return grid_.at(point);
  return grid_.at(point) + zone_of_point(point).offset() - zones_.back().zone.offset();
}

Stamp Timeline::local_time(std::int64_t index) const {
  if (labels_ends_) return grid_.at(index + 1) - one_day;
  return is_listed(index) ? coming_->times[index - coming_->origin]
                          : time_of_point(point_of(index));
}

bool Timeline::is_evenly_spaced() const {
  return has_stamps() && !grid_.open && !grid_.periods && !grid_.day_of_month.weekday_only &&
         (is_local_ || !has_offsets() || (zones_.size() < 2 && !time_zone_));
}

bool Timeline::is_skipped(std::int64_t point) const {
  if (!is_local_ || !has_offsets()) return false;
  if (time_zone_) return frequency().count <= time_zone_->offsets_of(grid_.at(point)).jump();
  const auto next = next_change(point);
  return next != zones_.end() &&
         grid_.at(next->index) - grid_.at(point) <= next->zone.offset() - next[-1].zone.offset();
}

bool Timeline::clocks_change_within(std::int64_t first, std::int64_t last) const {
  if (!is_local_ || !has_offsets()) return false;
  if (!time_zone_) return next_change(first) != next_change(last) || is_skipped(last);
  return time_zone_->changes_within(grid_.at(first) - zone_of_point(first).offset(),
                                    grid_.at(last) - zone_of_point(last).offset());
}

Stamp Timeline::on_own_clock(Stamp local, Zone zone) const {
  if (zone.kind == Zone::Notation::none) return local;
  const Stamp instant = local - zone.offset();
  if (time_zone_ && (is_local_ || !has_offsets()))
    return instant + time_zone_->at(instant).offset();
  return zones_.empty() ? local : instant + zones_.back().zone.offset();
}

void Timeline::list_coming_steps(std::int64_t origin, int horizon, Count count) {
  if (!time_zone_ || !clocks_change_within(origin - 1, origin + horizon)) return;
  std::vector<std::tuple<Stamp, int, std::int16_t>> steps;  // The instant, point and offset.
  const auto add = [&](int point, Zone zone) {
    // A past point has no forecast, so its second pass takes that of the first coming point.
    steps.emplace_back(grid_.at(origin + point) - zone.offset(), std::max(point, 0), zone.minutes);
  };
  const auto offsets_of = [&](int point) {
    return time_zone_->offsets_of(grid_.at(origin + point));
  };
  const auto comes_twice = [&](int point) {
    const TimeZone::Offsets offsets = offsets_of(point);
    return frequency().count <= -offsets.jump() && last_instant_ < offsets.transition;
  };
  for (int point = -1; comes_twice(point) && point >= -origin; --point)
    add(point, offsets_of(point).after);
  // All of a repeated hour is listed, since its first pass comes before any step of its second.
  for (int point = 0;
       count == Count::points ? point < horizon : std::ssize(steps) < horizon || comes_twice(point);
       ++point) {
    if (!is_skipped(origin + point)) add(point, zone_of_point(origin + point));
    if (comes_twice(point)) add(point, offsets_of(point).after);
  }
  if (steps.empty()) return list_coming_steps(origin, horizon, Count::steps);
  std::sort(steps.begin(), steps.end());
  if (count == Count::steps) steps.resize(horizon);
  ComingSteps coming{origin, {}, {}, {}};
  for (const auto& [instant, point, minutes] : steps) {
    coming.points.push_back(point);
    coming.times.push_back(instant + minutes * one_minute);
    coming.zones.push_back({Zone::Notation::offset, minutes});
  }
  coming_ = std::make_shared<const ComingSteps>(std::move(coming));
}

std::span<const int> Timeline::coming_points() const {
  return coming_ ? std::span<const int>(coming_->points) : std::span<const int>();
}

std::int64_t Timeline::point_of(std::int64_t index) const {
  if (!coming_ || index < coming_->origin) return index;
  if (is_listed(index)) return coming_->origin + coming_->points[index - coming_->origin];
  return index + coming_->points.back() + 1 - std::ssize(coming_->points);
}

std::int64_t Timeline::step_of_point(std::int64_t point) const {
  if (!coming_ || point < coming_->origin) return point;
  const auto step = std::ranges::find_if(
      coming_->points, [&](int coming) { return coming_->origin + coming >= point; });
  return coming_->origin + (step - coming_->points.begin());
}

std::int64_t Timeline::row_index(std::size_t origin, std::size_t row, std::size_t stride) const {
  const auto index = static_cast<std::int64_t>(origin + row * stride);
  return stride == 1 ? index : step_of_point(index);
}

Timeline Timeline::cut(std::int64_t end, TimeGrid grid) const {
  grid.origin = grid.at(grid.index_of(grid_.origin));
  Timeline earlier = *this;
  earlier.grid_ = std::move(grid);
  earlier.coming_ = nullptr;
  earlier.follow(time_zone_, time_of_point(end - 1) - zone_of_point(end - 1).offset());
  if (is_local_ && !time_zone_) earlier.zones_.resize(next_change(end - 1) - zones_.begin());
  for (ZoneChange& change : earlier.zones_)
    change.index = earlier.grid_.index_of(grid_.at(change.index));
  return earlier;
}

std::optional<std::int64_t> Timeline::find(const Timeline& cut, std::int64_t index) const {
  const auto point_at = [&](Stamp stamp) {
    const std::int64_t point = grid_.index_of(stamp);
    return point >= 0 && grid_.at(point) == stamp ? std::optional(point) : std::nullopt;
  };
  if (!is_local_ || !has_offsets()) return point_at(cut.number(index));
  const Stamp local = cut.local_time(index), instant = local - cut.zone_at(index).offset();
  for (const Stamp near : {local - one_day, local + one_day}) {
    const Zone zone = zone_of_point(std::max<std::int64_t>(grid_.index_of(near), 0));
    const auto point = point_at(instant + zone.offset());
    if (point && zone_of_point(*point) == zone && !is_skipped(*point)) return point;
  }
  return std::nullopt;
}

}  // namespace emmsp::calendar
