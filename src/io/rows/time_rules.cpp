#include "io/rows/time_rules.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "calendar/infer.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"

namespace emmsp::io {
namespace {

using calendar::Frequency;
using calendar::ParsedTime;
using calendar::Stamp;
using grid::Cutoff;

std::optional<calendar::TimeGrid> usual_grid(std::span<const ParsedTime> times) {
  std::vector<Stamp> stamps;
  for (const ParsedTime& time : times) stamps.push_back(time.local);
  const bool all_equal = std::equal(stamps.begin() + 1, stamps.end(), stamps.begin());
  if (!all_equal) return calendar::common_grid(std::move(stamps));
  // One time has no step, but its spelling may show one: 2024-06 is a month.
  const std::optional<Frequency> span = calendar::named_span(times.front().precision);
  if (!span) return std::nullopt;
  return calendar::TimeGrid{*span, stamps.front(), {}};
}

Cutoff index_cutoff(const std::string& text) {
  Cutoff cutoff;
  cutoff.last = number_from<calendar::Stamp>(text).value_or(-1);
  if (cutoff.last >= 0) return cutoff;
  throw MessageError(
      Error::Kind::usage,
      Message("the file has no timestamps, so {--cutoff} takes a point's number, not {}",
              cite(text)));
}

Cutoff time_cutoff(const std::string& text, std::span<const ParsedTime> times,
                   calendar::DateOrder order, bool order_known, bool makes_days,
                   const ReadSettings& settings) {
  const bool has_weeks = times.front().precision == ParsedTime::Precision::week;
  const auto week = has_weeks ? calendar::parse_year_week(trim(text)) : std::nullopt;
  // Among weeks 202310 is the tenth, but 2023-10 is October as everywhere.
  auto time = calendar::parse_time(trim(text), order);
  if (week && (!time || trim(text).size() == 6)) time = week->time();
  if (!time || (time->ordered && !order_known)) {
    throw MessageError(
        Error::Kind::usage,
        Message("{--cutoff} takes a time such as '2024-01-31 13:00', not {}", cite(text)));
  }
  settings.localize(*time);
  Cutoff cutoff{time->local, std::nullopt};
  if (time->zone.kind != calendar::Zone::Notation::none) cutoff.offset = time->zone.offset();
  const auto at_same_hour = [&](const ParsedTime& other) {
    return calendar::time_of_day(other.local - times.front().local) == 0;
  };
  const bool is_daily = makes_days || (times.front().local != times.back().local &&
                                       std::all_of(times.begin(), times.end(), at_same_hour));
  // A cutoff such as 2024-06 includes all of June. In daily data, a date includes that day's
  // reading whatever its hour.
  if (const auto span = calendar::named_span(time->precision)) {
    cutoff.last = calendar::TimeGrid{*span, time->local, {}}.at(1) - 1;
  } else if (time->precision == ParsedTime::Precision::day && is_daily) {
    cutoff.last += calendar::one_day - 1;
  }
  return cutoff;
}

}  // namespace

void set_time_rules(std::span<const ParsedTime> times, calendar::DateOrder order,
                    const ReadSettings& settings, ParsedFile& parsed) {
  grid::GridOptions& options = parsed.options;
  const std::string& cutoff = settings.options.cutoff;
  options.frequency = settings.frequency;
  options.aggregate = settings.aggregate;
  options.fill = settings.fill;
  options.finds_closed_times = settings.options.closed != "none";
  options.keeps_sentinels = settings.options.keeps_sentinels();
  options.averages_any_repeats = settings.options.id == "none";
  options.anchor = settings.anchor;
  options.time_zone = settings.time_zone;
  options.keeps_earlier_grids = settings.options.keeps_earlier_grids;
  if (times.empty()) {
    if (options.time_zone) {
      options.vocabulary.refuse(
          0,
          "{--tz} needs timestamps, and no column holds any; add {--time COLUMN}, or leave it out");
    }
    if (options.frequency && options.frequency->unit != Frequency::Unit::none) {
      options.vocabulary.refuse(0,
                                "{--freq} needs timestamps, and no column holds any; add {--time "
                                "COLUMN}, or use {--period} instead");
    }
    if (!cutoff.empty()) options.cutoff = index_cutoff(cutoff);
    return;
  }
  std::vector<ParsedTime> known(times.begin(), times.end());
  for (ParsedTime& time : known) settings.localize(time);
  if (!cutoff.empty())
    options.cutoff = time_cutoff(
        cutoff, known, order, times.front().ordered || settings.date_order,
        options.aggregate && options.frequency && calendar::is_daily_or_coarser(*options.frequency),
        settings);
  if (options.cutoff)
    std::erase_if(known, [&](const ParsedTime& time) {
      return options.cutoff->excludes(time.local, time.zone);
    });
  if (!known.empty()) options.usual_grid = usual_grid(known);
  parsed.has_short_years = times.front().short_year;
  if (parsed.has_short_years)
    parsed.notes.emplace_back("the years have two digits, and are read as 1940 to 2039");
}

void check_century(const ParsedFile& parsed) {
  constexpr int most_years = 90;
  if (!parsed.has_short_years || parsed.columns.times.empty()) return;
  const auto [earliest, latest] = std::ranges::minmax(parsed.columns.times);
  const int first = calendar::date_of(earliest).year, last = calendar::date_of(latest).year;
  if (last - first < most_years) return;
  parsed.options.vocabulary.refuse(
      0, Message("the years have two digits and would run from {} to {}, so their century is in "
                 "doubt; write them with four digits",
                 first, last));
}

}  // namespace emmsp::io
