// The time of every point of a regular series, past and future.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "calendar/frequency.hpp"
#include "calendar/time_grid.hpp"

namespace emmsp::calendar {

/// How a stamp says where on Earth it was written.
struct Zone {
  enum class Kind : std::uint8_t { none, utc, offset };

  Kind kind = Kind::none;
  std::int16_t minutes = 0;  ///< East of Greenwich.

  [[nodiscard]] Stamp offset() const { return minutes * one_minute; }
  bool operator==(const Zone&) const = default;
};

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

  /// What the local clock shows at a point, which may lie in the future.
  [[nodiscard]] Stamp local_time(std::int64_t index) const;

  /// Whether the first local time and the frequency alone give every point's local time.
  [[nodiscard]] bool is_evenly_spaced() const;

  /// Whether a point lies in the hour that the clocks skipped. Such a gap only keeps the daily
  /// cycle in place, and is never listed as a time of its own.
  [[nodiscard]] bool is_skipped(std::int64_t index) const;

  /// Appends the `ds` text of the point at a 0-based index, which may lie in the future. The text
  /// never needs quoting in CSV or escaping in JSON or HTML. Throws Error after the year 9999.
  void append(std::int64_t index, std::string& out) const;

  [[nodiscard]] std::string format(std::int64_t index) const;

  /// The `ds` of a series without timestamps: its own numbering, or else its rows' from 1.
  [[nodiscard]] std::int64_t number(std::int64_t index) const { return grid_.at(index); }

  /// False if `ds` is a point's number, which JSON writes without quotes.
  [[nodiscard]] bool has_stamps() const { return frequency().unit != Frequency::Unit::none; }

  [[nodiscard]] Frequency frequency() const { return grid_.frequency; }

  [[nodiscard]] Seasons seasons() const { return grid_.seasons(); }

  [[nodiscard]] Zone zone_at(std::int64_t index) const;

 private:
  [[nodiscard]] std::vector<ZoneChange>::const_iterator next_change(std::int64_t index) const;

  TimeGrid grid_;
  std::vector<ZoneChange> zones_;
  bool is_local_ = false;
};

/// A stamp for a message: the date, and the time unless it is midnight.
std::string to_text(Stamp stamp);

}  // namespace emmsp::calendar
