// The caller's choices about how rows become series.
#pragma once

#include <memory>
#include <optional>

#include "calendar/timeline.hpp"
#include "grid/combine.hpp"
#include "grid/vocabulary.hpp"

namespace emmsp::grid {

/// The last time whose values count. Later rows still give the factors' future.
struct Cutoff {
  calendar::Stamp last = 0;  ///< Without times, a row's number within its series, from 1.
  /// The offset from UTC of `last`. If the rows have offsets too, instants are compared, and
  /// otherwise local times.
  std::optional<calendar::Stamp> offset{};

  [[nodiscard]] bool excludes(calendar::Stamp local, calendar::Zone zone) const {
    const bool instants = offset && zone.kind != calendar::Zone::Notation::none;
    return instants ? local - zone.offset() > last - *offset : local > last;
  }
};

struct GridOptions {
  /// Forces this step. One with no unit sorts the rows and takes them as evenly spaced.
  std::optional<calendar::Frequency> frequency{};
  /// The table's usual grid, whose step a series takes if it has too few rows to show its own.
  std::optional<calendar::TimeGrid> usual_grid{};
  std::optional<Cutoff> cutoff{};
  /// How the rows of one step combine, however many have the same time. Unset, they are averaged
  /// with a note. Factors are always averaged, and of words the commonest is taken.
  std::optional<Aggregate> aggregate{};
  /// Unset, it is zero for sums and counts of records, and otherwise past.
  std::optional<GapFill> fill{};
  /// Leave out the times of the week that never have a row.
  bool finds_closed_times = true;
  /// Average the rows that share a time however many they are. Otherwise many repeats are an error,
  /// because they suggest several series.
  bool averages_any_repeats = false;
  /// Take values such as -999 as they are, however far they lie from all others.
  bool keeps_sentinels = false;
  Vocabulary vocabulary{};
  /// Where the steps of `frequency` begin, if finer rows are combined into them.
  std::optional<calendar::Anchor> anchor{};
  /// The zone of the times. Those with an offset must have been converted to it.
  std::shared_ptr<const calendar::TimeZone> time_zone{};
  /// Fill in each series' earlier grids, which a backtest needs.
  bool keeps_earlier_grids = false;
};

}  // namespace emmsp::grid
