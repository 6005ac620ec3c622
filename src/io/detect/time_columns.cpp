#include "io/detect/time_columns.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "calendar/names.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/direction.hpp"
#include "io/detect/short_dates.hpp"
#include "io/detect/time_reader.hpp"

namespace emmsp::io {
namespace {

using Coding = TimeColumns::Coding;

/// Whether nearly all cells are dates in bare digits, such as 20240131, 202401 or 2024.
bool holds_compact_dates(const Table& table, int column) {
  const auto is_date = [&](const Row& row) {
    const auto time =
        calendar::parse_time(as_bare_digits(row.cell(column)), calendar::DateOrder::ymd);
    const int year = time ? calendar::date_of(time->local).year : 0;
    return year >= 1500 && year <= 2300;
  };
  return 10 * std::count_if(table.rows.begin(), table.rows.end(), is_date) >=
         9 * std::ssize(table.rows);
}

/// How a column of numbers would give the time, if it does.
TimeColumns numeric_time(const Table& table, int column, bool named) {
  std::vector<double> values = numbers_in(table.rows, column);
  if (values.empty()) return {};
  const std::string name = plain_name(table.names[column]);
  const bool called_time = named || is_time_name(name) || part_named(name) == TimePart::year;
  const bool certain = named || is_one_of(name, "ds date time datetime timestamp") ||
                       part_named(name) == TimePart::year;
  const bool leads = column == 0 && value_name_rank(name) == 0;
  const bool plausible =
      certain || (called_time ? advances(values, false) : leads && advances(values, true));
  TimeColumns time;
  time.main = column;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  const double size = std::abs(*middle);
  if (holds_compact_dates(table, column) && (plausible || (size > 1e7 && values.size() > 2))) {
    time.coding = Coding::text;
  } else if (plausible && size >= 1e8 && size < 5e18) {
    time.coding = Coding::epoch;
    for (double unit = 1; size > 1e10 * unit; unit *= 1000) time.epoch_unit = 1e3 / unit;
  } else if (plausible && size >= (called_time ? 10'000 : 25'000) && size < 70'000 &&
             *std::min_element(values.begin(), values.end()) > 366) {
    time.coding = Coding::serial;
  } else if ((named || name == "ds") && std::all_of(values.begin(), values.end(),
                                                    [](double v) { return v == std::floor(v); })) {
    time.coding = Coding::counter;
  } else {
    return {};
  }
  if (!called_time && size < 1e7) {
    time.notes.emplace_back("read column {} as {}; if it is not, add {--time none}",
                            table.label(column),
                            time.coding == Coding::serial ? "spreadsheet dates" : "the time");
  }
  return time;
}

/// Whether a column can hold a part of a date that is at most `largest`.
bool holds_part(const Table& table, int column, TimePart part, double largest) {
  const std::string_view first = table.rows.front().cell(column);
  if (table.kinds[column] == CellKind::text) {
    return part == TimePart::month ? calendar::month_named(first) != 0 || has_digit(first)
                                   : has_digit(first);
  }
  const std::vector<double> values = numbers_in(table.rows, column);
  return !values.empty() &&
         10 * std::count_if(values.begin(), values.end(), [&](double v) { return v > largest; }) <=
             std::ssize(values);
}

/// Takes the first columns as year, month and day, if the user chose them, or if they have no names
/// and their numbers fit those parts.
void take_parts_in_order(const Table& table, std::span<const int> candidates, bool named,
                         TimeColumns& time) {
  if (candidates.size() < 2 || table.kinds[candidates[0]] != CellKind::number ||
      !holds_part(table, candidates[0], TimePart::year, 9999))
    return;
  const auto counts_to = [&](std::size_t position, double largest) {
    if (position >= candidates.size() || position + 1 >= table.kinds.size()) return false;
    const std::vector<double> values = numbers_in(table.rows, candidates[position]);
    const auto is_count = [&](double value) {
      return value >= 1 && value <= largest && value == std::floor(value);
    };
    return std::all_of(values.begin(), values.end(), is_count) && advances(values, true);
  };
  const bool has_day = named ? candidates.size() > 2 : counts_to(2, 31);
  const bool has_month = holds_part(table, candidates[1], TimePart::month, 12);
  const bool has_month_names = calendar::month_named(table.rows.front().cell(candidates[1])) != 0;
  if (!named && has_month_names) {
    if (!holds_compact_dates(table, candidates[0])) return;
  } else if (!named) {
    if (table.header_line != 0 || !holds_compact_dates(table, candidates[0]) || !has_month ||
        !(has_day || counts_to(1, 12)))
      return;
    time.notes.emplace_back("read the first columns as year{}; if they are not, add {--time none}",
                            has_day ? ", month and day" : " and month");
  }
  time.column(TimePart::year) = candidates[0];
  time.column(has_month ? TimePart::month : TimePart::day_of_year) = candidates[1];
  if (has_month && has_day) time.column(TimePart::day) = candidates[2];
}

/// Finds year, month and day columns and their like, by name or else by the user's order.
TimeColumns split_date(const Table& table, std::span<const int> candidates, bool named) {
  constexpr std::array<double, 6> largest{9999, 4, 12, 53, 366, 31};
  TimeColumns time;
  for (const int column : candidates) {
    const TimePart part = part_named(table.names[column]);
    if (part <= TimePart::day && !time.has(part) &&
        holds_part(table, column, part, largest[static_cast<int>(part)]))
      time.column(part) = column;
  }
  if (!time.has(TimePart::year)) take_parts_in_order(table, candidates, named, time);
  const bool has_day = time.has(TimePart::month) && time.has(TimePart::day);
  // A table may have, say, both a week and a month column. Use those that give the finest date.
  const TimePart finest = has_day                           ? TimePart::month
                          : time.has(TimePart::day_of_year) ? TimePart::day_of_year
                          : time.has(TimePart::week)        ? TimePart::week
                          : time.has(TimePart::month)       ? TimePart::month
                                                            : TimePart::quarter;
  if (!time.has(TimePart::year) || !time.has(finest) ||
      table.kinds[time.column(TimePart::year)] != CellKind::number)
    return {};
  for (const TimePart part :
       {TimePart::quarter, TimePart::month, TimePart::week, TimePart::day_of_year}) {
    if (part != finest) time.column(part) = -1;
  }
  if (!has_day) time.column(TimePart::day) = -1;
  time.coding = Coding::year;
  std::swap(time.main, time.column(TimePart::year));
  return time;
}

/// The first column of dates, or -1. If its dates never change, as with the time of an export, a
/// later column with a name like "time" is preferred.
int date_column(const Table& table, std::span<const int> candidates) {
  int first = -1;
  for (const int column : candidates) {
    const auto dates = std::count_if(table.rows.begin(), table.rows.end(), [&](const Row& row) {
      return row.kind(column) == CellKind::time;
    });
    if (table.kinds[column] != CellKind::time || 2 * dates < std::ssize(table.rows)) continue;
    const bool called_time = is_time_name(table.names[column]);
    const bool varies = count_distinct(table, column) > 1;
    if (first < 0 ? called_time || varies : called_time && varies) return column;
    if (first < 0) first = column;
  }
  return first;
}

TimeColumns find_date(const Table& table, std::span<const int> candidates, bool named) {
  TimeColumns time;
  time.main = date_column(table, candidates);
  if (time.main >= 0) {
    refuse_yearless_days(table, time.main);
    time.coding = holds_year_weeks(table, time.main) ? Coding::week : Coding::text;
    return time;
  }
  // A file's only column of numbers is its values.
  const bool has_spare_numbers =
      named || std::ranges::count(table.kinds, CellKind::number) > table.value_columns;
  for (const int column : candidates) {
    const bool may_be_time = named || column == 0 || is_time_name(table.names[column]) ||
                             part_named(table.names[column]) == TimePart::week;
    if (!may_be_time || (table.kinds[column] == CellKind::number && !has_spare_numbers) ||
        !holds_year_weeks(table, column))
      continue;
    time.main = column;
    time.coding = Coding::week;
    return time;
  }
  if (!has_spare_numbers) return {};
  // The order of preference is one column with the whole date, then a column for each part, then a
  // column of years alone.
  time = split_date(table, candidates, named);
  if (time.has_stamps() && (named || part_named(table.names[time.main]) != TimePart::year))
    return time;
  for (const bool years : {false, true}) {
    for (const int column : candidates) {
      if (table.kinds[column] != CellKind::number ||
          (part_named(table.names[column]) == TimePart::year) != years)
        continue;
      TimeColumns whole = numeric_time(table, column, named);
      if (whole.main >= 0) return whole;
    }
    if (time.has_stamps()) break;
  }
  return time;
}

/// Refuses a column that is meant as the time but cannot be read. Ignoring it would silently take
/// the rows as evenly spaced and oldest first.
void refuse_unreadable_time(const Table& table, std::span<const int> candidates, bool named) {
  for (const int column : candidates) {
    const Row& row = table.rows.front();
    const bool dated = table.kinds[column] == CellKind::text && has_digit(row.cell(column)) &&
                       is_time_name(table.names[column]);
    if (!named && !dated) continue;
    refuse(table.file(), row.line,
           Message("{} in column {} is not a known form of date; write dates like 2024-01-31 "
                   "13:45{}",
                   cite(row.cell(column)), table.label(column),
                   runs_newest_first(table, column)
                       ? ", since the rows run newest first and need sorting"
                       : ", or if the rows are oldest first, number them with {--time none}"));
  }
}

bool looks_like_time(const Table& table, int column) {
  if (table.kinds[column] == CellKind::number)
    return is_one_of(plain_name(table.names[column]), "ds date datetime timestamp") &&
           !is_row_counter(table.rows, column);
  return table.kinds[column] == CellKind::time ||
         (count_distinct(table, column) > 1 &&
          std::all_of(table.rows.begin(), table.rows.end(),
                      [&](const Row& row) { return find_year(row.cell(column)) != 0; }));
}

}  // namespace

void note_unread_time(const Table& table, std::span<const int> spare, bool is_unwanted,
                      TimeColumns& time) {
  for (const int column : spare) {
    const bool is_named =
        is_time_name(table.names[column]) || part_named(table.names[column]) == TimePart::year;
    if (!is_named && !looks_like_time(table, column)) continue;
    if (runs_newest_first(table, column)) {
      if (!is_unwanted) {
        refuse(
            table.file(), table.first_line,
            Message("column {} runs newest first and cannot be read as the time; write dates like "
                    "2024-01-31, or sort the rows oldest first, or to take them as they are add "
                    "{--time none}",
                    table.label(column)));
      }
      time.notes.emplace_back(
          "column {} runs newest first but is not read as the time, so the series is backwards; "
          "sort the rows oldest first{}",
          table.label(column),
          table.kinds[column] == CellKind::time ? ", or put {--freq none} in place of {--time none}"
                                                : "");
      return;
    }
    if (is_unwanted || !looks_like_time(table, column)) continue;
    time.notes.emplace_back(
        "column {} may be the time but cannot be read as one, so the rows are taken as oldest "
        "first; write a date like 2024-01-31 13:45 on every row, or if they are in that order add "
        "{--time none}",
        table.label(column));
    return;
  }
}

TimePart part_named(std::string_view name) {
  constexpr std::array<std::string_view, 9> names{
      "year yr yy yyyy jahr année annee an año ano anno jaar år vuosi rok год 年",
      "quarter qtr q quartal trimestre kvartal квартал",
      "month mo mon mm mnth period monat mois mes mês mese maand månad måned kuukausi miesiąc "
      "месяц 月",
      "week wk weekofyear week_of_year woche kw semaine semana неделя",
      "doy dayofyear day_of_year yday jday julian julian_day ordinal_day",
      "day dy dd da dom day_of_month tag jour dia día giorno dag päivä dzień день число 日",
      "hour hr h hh he hour_ending hourending hour_beginning hour_of_day hour_utc stunde heure "
      "hora ora uur timme tunti godzina saat час 時",
      "minute min mi mn minuto minuut minuta минута 分",
      "second sec ss sekunde секунда 秒"};
  const std::string plain = plain_name(name);
  return static_cast<TimePart>(
      std::find_if(names.begin(), names.end(),
                   [&](std::string_view list) { return is_one_of(plain, list); }) -
      names.begin());
}

std::vector<int> TimeColumns::used() const {
  std::vector<int> columns;
  if (main >= 0) columns.push_back(main);
  std::copy_if(parts.begin(), parts.end(), std::back_inserter(columns),
               [](int column) { return column >= 0; });
  return columns;
}

TimeColumns detect_time_columns(const Table& table, std::span<const int> candidates, bool named) {
  TimeColumns time = find_date(table, candidates, named);
  if (time.coding == Coding::none) refuse_unreadable_time(table, candidates, named);
  if (!time.has_stamps()) return time;
  std::vector<int> others(candidates.begin(), candidates.end());
  for (const int column : time.used()) std::erase(others, column);
  detect_time_of_day(table, others, named, time);
  if (named && time.used().size() < candidates.size()) {
    refuse(table.file(), table.first_line,
           "the columns of {--time} do not make up a time; name a date and a time of day, or year, "
           "month, day, hour and minute");
  }
  return time;
}

}  // namespace emmsp::io
