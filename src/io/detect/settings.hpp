// The input flags, checked and turned into values.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/frequency.hpp"
#include "calendar/parse_time.hpp"
#include "grid/combine.hpp"
#include "io/base/options.hpp"

namespace emmsp::io {

struct ReadSettings {
  /// Throws a usage error for a bad flag.
  explicit ReadSettings(const ReadOptions& given, ReadResources given_effort = {});

  /// Whether a cell is empty, a usual word for "no value", or named by --na.
  [[nodiscard]] bool means_missing(std::string_view cell) const;

  /// Whether a label in a side file names a factor of --exog, or the amounts of a budget.
  [[nodiscard]] bool names_factor(std::string_view label) const;

  /// Moves a time that has an offset to the zone of --tz, whose days and cutoff it then follows.
  void localize(calendar::ParsedTime& time) const {
    if (epochs_have_offset && time.is_epoch) time.zone = {calendar::Zone::Notation::utc, 0};
    time.is_epoch = false;
    if (time_zone && time.precision == calendar::ParsedTime::Precision::clock)
      time_zone->convert(time.local, time.zone);
  }

  const ReadOptions& options;
  ReadResources resources;
  bool series_in_rows = false;
  SideFile side = SideFile::none;  ///< A side file's values may also be truths or words.
  std::optional<grid::Aggregate> aggregate;
  std::optional<grid::GapFill> fill;
  std::optional<char> separator;
  std::optional<char> decimal;
  std::optional<calendar::DateOrder> date_order;
  std::optional<calendar::Frequency> frequency;
  std::optional<calendar::Anchor> anchor;
  std::shared_ptr<const calendar::TimeZone> time_zone;
  bool epochs_have_offset = false;      ///< As they must beside local times, with --tz.
  std::vector<double> missing_numbers;  ///< So that --na=-200 covers -200,0 too.
};

}  // namespace emmsp::io
