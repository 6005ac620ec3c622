#include "io/detect/spare_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "core/words.hpp"
#include "io/detect/time_reader.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

using calendar::Stamp;

/// One way to number a part of a time. Its count may start anywhere, as fiscal months do.
struct Numbering {
  std::string_view name;
  std::int64_t (*of)(Stamp);
  int period;  ///< 0 if it never starts again.
  int slack;   ///< How far calendars differ on it.
};

std::int64_t day_number(Stamp stamp) { return calendar::floor_div(stamp, calendar::one_day); }
std::int64_t month_count(Stamp stamp) { return calendar::month_number(calendar::date_of(stamp)); }
std::int64_t day_of_year(Stamp stamp) {
  return day_number(stamp - calendar::day_in_month(month_count(stamp) / 12 * 12, {}));
}

constexpr std::array<Numbering, 12> numberings{{
    {"year", [](Stamp stamp) { return month_count(stamp) / 12; }, 0, 1},
    {"quarter", [](Stamp stamp) { return month_count(stamp) / 3; }, 4, 0},
    {"quarter", [](Stamp stamp) { return (month_count(stamp) + 1) / 3; }, 4, 0},
    {"quarter", [](Stamp stamp) { return (month_count(stamp) + 2) / 3; }, 4, 0},
    {"month", month_count, 12, 0},
    {"week", [](Stamp stamp) { return day_of_year(stamp) / 7; }, 52, 1},
    {"week", [](Stamp stamp) { return day_number(stamp) / 7; }, 0, 1},
    {"day", [](Stamp stamp) -> std::int64_t { return calendar::date_of(stamp).day; }, 0, 0},
    {"day", day_of_year, 0, 0},
    {"day weekday", day_number, 7, 0},
    {"hour", [](Stamp stamp) { return calendar::time_of_day(stamp) / calendar::one_hour; }, 24, 0},
    {"minute", [](Stamp stamp) { return calendar::time_of_day(stamp) / calendar::one_minute; }, 60,
     0},
}};

bool is_whole(double value) { return std::abs(value) < 1e15 && value == std::floor(value); }

/// Whether three in four rows keep one distance between the column and that part of their time.
bool follows(const Table& table, const TimeColumns& time, int column, const Numbering& numbering) {
  std::map<std::int64_t, std::size_t> rows_at;
  std::size_t rows = 0;
  int slack = numbering.slack;
  for (const Row& row : table.rows) {
    const auto read = read_time(time, row.views());
    const auto value = parse_any_number(row.cell(column));
    if (!read || !value) continue;
    if (!is_whole(*value)) return false;
    // Local hours beside times in UTC move with the clocks.
    if (numbering.name == "hour" && calendar::time_of_day(read->local) != 0) slack = 1;
    const std::int64_t distance = static_cast<std::int64_t>(*value) - numbering.of(read->local);
    ++rows_at[numbering.period == 0 ? distance
                                    : distance - calendar::round_down(distance, numbering.period)];
    ++rows;
  }
  return std::ranges::any_of(rows_at, [&](const auto& entry) {
    const auto next = rows_at.find(entry.first + 1 == numbering.period ? 0 : entry.first + 1);
    return 4 * (entry.second + (slack > 0 && next != rows_at.end() ? next->second : 0)) >= 3 * rows;
  });
}

/// Whether the numbers mostly go up by one, or down, as those of rows do with a few left out.
bool counts_rows(const std::vector<double>& values) {
  std::size_t up = 0, down = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    up += values[i] - values[i - 1] == 1 ? 1 : 0;
    down += values[i] - values[i - 1] == -1 ? 1 : 0;
  }
  return 4 * std::max(up, down) + 3 >= 3 * values.size();
}

}  // namespace

bool may_be_keys(const Table& table, int column) {
  return is_one_of(plain_name(table.names[column]), "id unique_id index") &&
         std::ranges::all_of(numbers_in(table.rows, column), is_whole);
}

bool is_bookkeeping(const Table& table, const TimeColumns& time, int column) {
  const std::string name = plain_name(table.names[column]);
  if (is_one_of(name, "unique_id unnamed_0")) return true;
  if (may_be_keys(table, column)) return counts_rows(numbers_in(table.rows, column));
  const auto is_followed = [&](const Numbering& numbering) {
    return is_one_of(name, numbering.name) && follows(table, time, column, numbering);
  };
  if (time.has_stamps() && std::ranges::any_of(numberings, is_followed)) return true;
  const bool counter_name =
      name.empty() ||
      is_one_of(name, "i n t x no nr row idx step time period day week month obs rownames №");
  return counter_name && (column == 0 || !name.empty()) && is_row_counter(table.rows, column);
}

}  // namespace emmsp::io
