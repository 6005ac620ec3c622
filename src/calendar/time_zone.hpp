// Offsets from UTC, and the times at which a place's clocks change.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "calendar/stamp.hpp"

namespace emmsp::calendar {

/// How a stamp says where on Earth it was written.
struct Zone {
  enum class Notation : std::uint8_t { none, utc, offset };

  Notation kind = Notation::none;
  std::int16_t minutes = 0;  ///< East of Greenwich.

  [[nodiscard]] Stamp offset() const { return minutes * one_minute; }
  bool operator==(const Zone&) const = default;
};

/// A place's offsets as a table, so that a data frame's library can supply its own rules.
class TimeZone {
 public:
  struct Transition {
    Stamp instant = 0;  ///< In UTC.
    Zone zone;          ///< The offset from then on.
  };

  /// The offsets that a local time may have. They differ if the clocks skip or repeat that time.
  struct Offsets {
    Zone before;
    Zone after;
    Stamp transition = 0;

    /// How far the clocks jump: forward if the time is skipped, and back if it is repeated.
    [[nodiscard]] Stamp jump() const { return after.offset() - before.offset(); }
  };

  /// There is at least one, and they ascend. The first also holds for all earlier times.
  explicit TimeZone(std::vector<Transition> transitions) : transitions_(std::move(transitions)) {}

  /// From the system's database, by a name such as "Europe/Berlin". Null if it has no such zone.
  static std::shared_ptr<const TimeZone> named(const std::string& name);

  [[nodiscard]] Zone at(Stamp instant) const { return next_after(instant)[-1].zone; }
  [[nodiscard]] Offsets offsets_of(Stamp local) const;

  /// Whether the clocks change after one instant and up to another.
  [[nodiscard]] bool changes_within(Stamp from, Stamp to) const {
    return next_after(from) < next_after(to);
  }

  /// Rewrites a time that has an offset as these clocks show it. One without is local already.
  void convert(Stamp& local, Zone& zone) const;

 private:
  [[nodiscard]] std::vector<Transition>::const_iterator next_after(Stamp instant) const;

  std::vector<Transition> transitions_;
};

}  // namespace emmsp::calendar
