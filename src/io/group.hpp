// The rows of one id as they were read, before they are put on a grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "calendar/parse_time.hpp"
#include "io/read.hpp"

namespace emmsp::io {

struct Track {
  std::vector<double> values;  ///< One a row, NaN where missing; none if the series is not wanted.
  std::string error;
  bool wanted = true;
};

struct Group {
  std::string id;
  std::size_t rows = 0;
  std::vector<calendar::Stamp> stamps;  ///< On the local clock; none without a time column.
  std::vector<calendar::Zone> zones;    ///< None if the stamps have none.
  calendar::Zone clock;                 ///< The zone that sort_rows() has moved `stamps` to.
  std::vector<std::uint32_t> lines;     ///< Beside `stamps`.
  std::vector<Track> tracks;            ///< The value columns, then the factors.
  std::string error;                    ///< Spoils all its series.
  bool wanted = true;

  /// Adds a row's time; false if it has a zone and the earlier rows have none, or the reverse.
  bool add_time(const calendar::Time& time, std::size_t line) {
    const bool has_zone = time.zone.kind != calendar::Zone::Kind::none;
    if (!stamps.empty() && has_zone == zones.empty()) return false;
    stamps.push_back(time.local);
    if (has_zone) zones.push_back(time.zone);
    lines.push_back(static_cast<std::uint32_t>(line));
    return true;
  }
};

/// Whether the series at a position of the file's list is to be read.
using Wanted = std::function<bool(std::size_t)>;

/// Where --cutoff ends the values.
struct Cutoff {
  calendar::Stamp last = 0;  ///< Without a time column, a row's number.
  std::optional<calendar::Stamp> offset;

  [[nodiscard]] bool excludes(calendar::Stamp local, calendar::Zone zone) const {
    const bool instants = offset && zone.kind != calendar::Zone::Kind::none;
    return instants ? local - zone.offset() > last - *offset : local > last;
  }
};

/// What the series of one file have in common.
struct GridRules {
  std::string file;
  bool has_stamps = false;  ///< If not, a group's `stamps` are the points' numbers, or are absent.
  std::optional<calendar::Frequency> given;  ///< By --freq.
  std::optional<calendar::Frequency> usual;  ///< In the sample, for series too short to tell.
  std::optional<Cutoff> cutoff;
  bool averages_any_repeats = false;  ///< By --id none.
  std::size_t value_columns = 1;
  std::vector<std::string> factor_names;
  std::function<std::string()> id_flags;  ///< What might tell apart rows with the same time.
};

/// The result of the full pass over a file.
struct Scan {
  std::vector<Group> groups;
  std::vector<std::string> value_names;  ///< One for each series of a group.
  GridRules rules;
  std::vector<std::string> notes;
  std::vector<Fact> facts;
};

}  // namespace emmsp::io
