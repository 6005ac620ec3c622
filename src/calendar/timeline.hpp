// The time of every point of a regular series, past and future.
//
// Points lie evenly on the local clock, which keeps a daily cycle in place. Coming steps follow
// each other as instants. The two are the same unless the clocks change among the coming steps:
// then a skipped point has no step, and a repeated point has two.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "calendar/anchor.hpp"
#include "calendar/frequency.hpp"
#include "calendar/time_grid.hpp"
#include "calendar/time_zone.hpp"

namespace emmsp::calendar {

/// The zone in which points are written from `index` on.
struct ZoneChange {
  std::int64_t index = 0;
  Zone zone;
};

class Timeline {
 public:
  /// A series without timestamps.
  Timeline() = default;

  /// `zones` ascend by index. The grid's stamps are each point's local time if `is_local`, and
  /// otherwise all on the clock of the last zone.
  explicit Timeline(TimeGrid grid, std::vector<ZoneChange> zones = {}, bool is_local = false)
      : grid_(std::move(grid)), zones_(std::move(zones)), is_local_(is_local) {}

  /// Takes the offsets of all points from a time zone. The instant of the last value tells which
  /// pass of a repeated hour is still to come.
  void follow(std::shared_ptr<const TimeZone> time_zone, Stamp last_instant);

  /// Says that each point starts a period of this anchor, which may be labelled by its last day.
  void anchor_at(const Anchor& anchor) {
    is_anchored_ = true;
    labels_ends_ = anchor.names_end;
  }
  [[nodiscard]] bool is_anchored() const { return is_anchored_; }

  /// What a horizon counts.
  enum class Count { steps, points };

  /// Lists the steps of a forecast whose first point is `origin`, if the clocks change among them.
  /// From then on, an index from `origin` on is a step's, except where a function says "point".
  void list_coming_steps(std::int64_t origin, int horizon, Count count);

  /// The point of each listed step, counted from the origin. Empty if the steps are the points.
  [[nodiscard]] std::span<const int> coming_points() const;

  /// The index of the first step that is at or after a point.
  [[nodiscard]] std::int64_t step_of_point(std::int64_t point) const;

  /// The index that labels a forecast's row, which is a step, or else a run of `stride` points.
  [[nodiscard]] std::int64_t row_index(std::size_t origin, std::size_t row,
                                       std::size_t stride) const;

  /// What the local clock shows at an index, which may lie in the future.
  [[nodiscard]] Stamp local_time(std::int64_t index) const;
  [[nodiscard]] Stamp time_of_point(std::int64_t point) const;

  /// Whether the first local time and the frequency alone give every point's local time.
  [[nodiscard]] bool is_evenly_spaced() const;

  /// Whether a point lies in the hour that the clocks skipped. Such a gap only keeps the daily
  /// cycle in place, and is never listed as a time of its own.
  [[nodiscard]] bool is_skipped(std::int64_t point) const;

  /// Whether points follow local clocks that change between two of them.
  [[nodiscard]] bool clocks_change_within(std::int64_t first, std::int64_t last) const;

  /// Appends the `ds` text of a 0-based index, which may lie in the future. The text never needs
  /// quoting in CSV or escaping in JSON or HTML. Throws Error after the year 9999.
  void append(std::int64_t index, std::string& out) const;

  [[nodiscard]] std::string format(std::int64_t index) const;

  /// A point's stamp on the grid. Without timestamps it is the `ds`: the series' own numbering, or
  /// else its rows' from 1.
  [[nodiscard]] std::int64_t number(std::int64_t point) const { return grid_.at(point); }

  /// False if `ds` is a point's number, which JSON writes without quotes.
  [[nodiscard]] bool has_stamps() const { return frequency().unit != Frequency::Unit::none; }

  [[nodiscard]] Frequency frequency() const { return grid_.frequency; }
  [[nodiscard]] const TimeGrid& grid() const { return grid_; }
  [[nodiscard]] const TimeZone* time_zone() const { return time_zone_.get(); }

  [[nodiscard]] Seasons seasons() const { return grid_.seasons(); }

  /// Days and longer steps have none.
  [[nodiscard]] Zone zone_at(std::int64_t index) const;

  /// A time from elsewhere on the clock of the coming points.
  [[nodiscard]] Stamp on_own_clock(Stamp local, Zone zone) const;

  /// The timeline that the points before `end` would have had alone, with `grid` as their grid.
  [[nodiscard]] Timeline cut(std::int64_t end, TimeGrid grid) const;

  /// The point that is at the same moment as an index of a cut timeline, if there is one.
  [[nodiscard]] std::optional<std::int64_t> find(const Timeline& cut, std::int64_t index) const;

 private:
  struct ComingSteps {
    std::int64_t origin = 0;
    std::vector<int> points;
    std::vector<Stamp> times;
    std::vector<Zone> zones;
  };

  [[nodiscard]] std::vector<ZoneChange>::const_iterator next_change(std::int64_t point) const;
  [[nodiscard]] bool is_listed(std::int64_t index) const;
  [[nodiscard]] std::int64_t point_of(std::int64_t index) const;
  [[nodiscard]] Zone zone_of_point(std::int64_t point) const;
  [[nodiscard]] bool has_offsets() const;

  TimeGrid grid_;
  std::vector<ZoneChange> zones_;
  bool is_local_ = false;
  bool is_anchored_ = false;
  bool labels_ends_ = false;
  std::shared_ptr<const TimeZone> time_zone_;
  Stamp last_instant_ = 0;
  std::shared_ptr<const ComingSteps> coming_;
};

/// Appends a stamp of the years 1 to 9999 as ISO 8601. Only one with its clock gets the zone.
void append_stamp(Stamp stamp, bool has_clock, Zone zone, std::string& out);

/// A stamp for a message: the date, and the time unless it is midnight.
std::string to_text(Stamp stamp);

}  // namespace emmsp::calendar
