// Finds the column that gives the time of day beside a column of dates.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "calendar/parse_clock.hpp"
#include "core/words.hpp"
#include "io/detect/time_columns.hpp"
#include "io/detect/time_reader.hpp"

namespace emmsp::io {
namespace {

using calendar::Stamp;
using Clock = TimeColumns::Clock;

struct SampledDates {
  bool are_days = true;  ///< None has a time of day.
  bool repeat = false;
  std::size_t count = 0;
};

SampledDates look_at_dates(const Table& table, const TimeColumns& time) {
  SampledDates dates;
  std::set<std::vector<std::string_view>> seen;
  const std::vector<int> used = time.used();
  for (const Row& row : table.rows) {
    std::vector<std::string_view> key;
    key.reserve(used.size());
    for (const int column : used) key.push_back(row.cell(column));
    dates.repeat |= !seen.insert(std::move(key)).second;
    if (const auto read = read_time(time, row.views())) {
      dates.are_days &= calendar::time_of_day(read->local) == 0 &&
                        read->precision >= calendar::ParsedTime::Precision::day;
    }
    if (!dates.are_days) break;
  }
  dates.count = seen.size();
  return dates;
}

bool is_slot_name(const std::string& name) {
  return name.find("period") != std::string::npos || name.find("interval") != std::string::npos ||
         is_one_of(name, "slot block sp mtu ptu isp quarter_hour half_hour");
}

/// If many series are sorted by time, the sample may cover only the first hours of a day, and not
/// show whether they count from 0 or 1. This reads on, and adds a row to the sample each time a
/// possible hour column changes.
Table with_whole_days(Table table, std::span<const int> candidates, const TimeColumns& time) {
  std::vector<int> clocks;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(clocks), [&](int column) {
    const std::string name = plain_name(table.names[column]);
    return table.kinds[column] == CellKind::clock || part_named(name) == TimePart::hour ||
           is_slot_name(name) || name == "time";
  });
  const Row last = table.rows.back();
  const std::size_t most_rows = table.rows.size() + 1000;
  std::set<std::string> dates;
  std::vector<int> needed = time.used();
  std::ranges::copy_if(candidates, std::back_inserter(needed), [&](int column) {
    return std::ranges::count(clocks, column) > 0 ||
           part_named(table.names[column]) != TimePart::none;
  });
  Records records(table.dialect.only(needed), last.line + 1);
  while (!clocks.empty() && table.rows.size() < most_rows && records.next()) {
    const Cells cells = records.cells();
    if (cells.size() != last.cells.size() || !has_digit(cell_at(cells, time.main))) continue;
    const auto is_new = [&](int column) {
      return cell_at(cells, column) != table.rows.back().cell(column);
    };
    if (std::any_of(clocks.begin(), clocks.end(), is_new))
      table.rows.push_back({records.line(), {cells.begin(), cells.end()}, last.kinds});
    dates.insert(time_text(time, cells));
    if (dates.size() > 2) break;
  }
  return table;
}

/// Whether the clocks run from 01:00 to 24:00, which means that each names the end of its hour.
bool names_hour_ends(const Table& table, int column) {
  std::set<Stamp> clocks;
  for (const Row& row : table.rows) {
    if (const auto clock = calendar::parse_clock(row.cell(column))) clocks.insert(*clock);
  }
  const auto is_whole = [](Stamp clock) { return clock % calendar::one_hour == 0; };
  return clocks.contains(calendar::one_day) && !clocks.contains(0) &&
         std::all_of(clocks.begin(), clocks.end(), is_whole);
}

bool take_clock_text(const Table& table, int column, bool needed, TimeColumns& time) {
  // Clocks such as 10.11.12 are classified as dates, so cells of any kind but numbers are tried.
  const auto is_clock = [&](const Row& row) {
    return calendar::parse_clock(row.cell(column)).has_value();
  };
  if (table.kinds[column] == CellKind::number || !(needed || is_time_name(table.names[column])) ||
      4 * std::count_if(table.rows.begin(), table.rows.end(), is_clock) <
          3 * std::ssize(table.rows)) {
    return false;
  }
  time.clock = Clock::text;
  time.counts_from_one = names_hour_ends(table, column);
  return true;
}

/// Whether whole numbers mostly go up or down by one, where they change.
bool counts_in_turn(const std::vector<double>& values) {
  int changes = 0, by_one = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    changes += values[i] != values[i - 1] ? 1 : 0;
    by_one += std::abs(values[i] - values[i - 1]) == 1 ? 1 : 0;
  }
  return 5 * by_one >= 4 * changes;
}

/// Takes hours, the half or quarter hours of markets, or clocks typed as 1345 or 134500.
bool take_clock_numbers(const Table& table, int column, bool named, TimeColumns& time) {
  const std::vector<double> values = numbers_in(table.rows, column);
  const auto is_count = [](double value) {
    return value >= 0 && value < 1e6 && value == std::floor(value);
  };
  if (table.kinds[column] != CellKind::number || values.empty() ||
      !std::all_of(values.begin(), values.end(), is_count))
    return false;
  const double low = *std::min_element(values.begin(), values.end());
  const double high = *std::max_element(values.begin(), values.end());
  const std::string name = plain_name(table.names[column]);
  const bool called_hour = named || part_named(name) == TimePart::hour ||
                           is_one_of(name, "time hhmm hrmn uhrzeit время");
  const bool called_slot = called_hour || is_slot_name(name);
  for (const int slots : {24, 48, 96, 288}) {
    const bool fills_day = low <= 1 && high - low + 1 >= slots && 24 * high <= 25 * slots;
    if (!(fills_day && (called_slot || (slots == 24 && counts_in_turn(values)))) &&
        !(called_hour && high <= 25))
      continue;
    time.slot = calendar::one_day / slots;
    time.counts_from_one =
        low >= 1 && (low == 1 || high >= slots || name == "he" || name.ends_with("ending"));
    if (!called_slot) {
      time.notes.emplace_back(
          "read column {} as the hour of the day; if it tells series apart, add {}",
          table.label(column), Message::option("id", table.argument(column)));
    }
    return true;
  }
  const auto is_clock = [](double value) { return std::fmod(value, 100) < 60; };
  if (!called_hour || high > 240'000 || !std::all_of(values.begin(), values.end(), is_clock))
    return false;
  time.clock = high <= 2400 ? Clock::hhmm : Clock::hhmmss;
  return true;
}

void take_minutes_and_seconds(const Table& table, std::span<const int> candidates, bool named,
                              TimeColumns& time) {
  for (const int column : candidates) {
    if (column == time.column(TimePart::hour) || table.kinds[column] != CellKind::number) continue;
    const std::vector<double> values = numbers_in(table.rows, column);
    if (std::any_of(values.begin(), values.end(),
                    [](double v) { return v < 0 || v > 59 || v != std::floor(v); }))
      continue;
    // A file whose month column is named MM often names its minute column mm.
    const TimePart part = plain_name(table.names[column]) == "mm" && time.has(TimePart::month)
                              ? TimePart::minute
                              : part_named(table.names[column]);
    if (!time.has(TimePart::minute) && (named || part == TimePart::minute)) {
      time.column(TimePart::minute) = column;
    } else if (time.has(TimePart::minute) && !time.has(TimePart::second) &&
               (named || part == TimePart::second)) {
      time.column(TimePart::second) = column;
    }
  }
}

/// `needed` says that the dates alone cannot be the time.
void take_clock_columns(const Table& table, std::span<const int> candidates, bool named,
                        bool needed, TimeColumns& time) {
  for (const int column : candidates) {
    if (!take_clock_text(table, column, needed, time)) continue;
    time.column(TimePart::hour) = column;
    return;
  }
  if (!needed) return;
  // If only one column of numbers is left, it holds the values, however much it looks like hours.
  const auto used = time.used();
  const auto is_numeric = [&](int column) { return table.kinds[column] == CellKind::number; };
  if (std::count(table.kinds.begin(), table.kinds.end(), CellKind::number) -
          std::count_if(used.begin(), used.end(), is_numeric) <=
      table.value_columns)
    return;
  for (const bool by_name : {true, false}) {
    for (const int column : candidates) {
      if ((part_named(table.names[column]) == TimePart::hour) != by_name ||
          !take_clock_numbers(table, column, named, time))
        continue;
      time.column(TimePart::hour) = column;
      if (time.clock == Clock::slots) take_minutes_and_seconds(table, candidates, named, time);
      return;
    }
  }
}

}  // namespace

void detect_time_of_day(const Table& table, std::span<const int> candidates, bool named,
                        TimeColumns& time) {
  if (candidates.empty()) return;
  const SampledDates dates = look_at_dates(table, time);
  if (!dates.are_days) return;
  const bool needed = named || dates.repeat;
  if (dates.count > 2 || table.is_sampled_whole) {
    take_clock_columns(table, candidates, named, needed, time);
  } else {
    take_clock_columns(with_whole_days(table, candidates, time), candidates, named, needed, time);
  }
}

}  // namespace emmsp::io
