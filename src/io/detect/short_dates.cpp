#include "io/detect/short_dates.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "calendar/parse_time.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/time_reader.hpp"

namespace emmsp::io {
namespace {

/// Gives `take` a column's cells below the sample, until it returns false. With many series in
/// order of time, the sample holds only the first few times.
template <class Take>
void read_below_sample(const Table& table, int column, const Take& take) {
  if (table.is_sampled_whole) return;
  Records records(table.dialect.only({column}), table.rows.back().line + 1);
  std::string previous(table.rows.back().cell(column));
  while (records.next()) {
    const std::string_view cell = cell_at(records.cells(), column);
    if (cell != previous && !take(previous = cell)) return;
  }
}

/// The numbers after each year, which are those of weeks or of months.
class WeekNumbers {
 public:
  /// False if the cell is no year with such a number.
  bool add(std::string_view cell) {
    const auto read = calendar::parse_year_week(as_bare_digits(cell));
    if (!read) return false;
    std::set<int>& late = late_of_year_[read->year];
    if (read->week > 12) late.insert(read->week);
    // One number above 12 does not prove weeks: accounts may have a 13th period, and 2019-20 is a
    // financial year.
    are_weeks_ |= late.size() >= 2;
    return true;
  }

  [[nodiscard]] bool are_weeks() const { return are_weeks_; }

  /// If these were weeks, the numbers would have passed 12 before another year began.
  [[nodiscard]] bool is_in_doubt() const { return !are_weeks_ && late_of_year_.size() < 2; }

 private:
  std::map<int, std::set<int>> late_of_year_;
  bool are_weeks_ = false;
};

bool is_week_name(std::string_view name) {
  const std::string lower = lowercase(name);
  return lower.find("week") != std::string::npos || lower.find("woche") != std::string::npos ||
         std::ranges::any_of(words_of(name), [](const std::string& word) {
           return is_one_of(word, "wk kw cw ww yyyyww semaine semana неделя");
         });
}

/// A month's name and one or two digits, read as that month of a short year.
std::optional<calendar::Date> month_and_number(std::string_view cell) {
  const auto time = calendar::parse_time(cell, calendar::DateOrder::dmy);
  if (!time || !time->short_year || time->precision != calendar::ParsedTime::Precision::month)
    return std::nullopt;
  return calendar::date_of(time->local);
}

}  // namespace

bool holds_year_weeks(const Table& table, int column) {
  WeekNumbers numbers;
  std::size_t others = 0;
  for (const Row& row : table.rows) {
    if (!numbers.add(row.cell(column)) && 10 * ++others > table.rows.size()) return false;
  }
  if (is_week_name(table.names[column])) return true;
  // Words such as "KW" settle it, since no month is written with them.
  if (std::ranges::any_of(table.rows.front().cell(column), is_letter)) return true;
  if (numbers.is_in_doubt() && table.kinds[column] == CellKind::number) {
    read_below_sample(table, column, [&](std::string_view cell) {
      return numbers.add(cell) && numbers.is_in_doubt();
    });
  }
  if (table.kinds[column] == CellKind::time) {
    // The sample has only the rows that pass for months, so 2023-44 is not among them.
    constexpr int sampled_rows = 2000;
    Records records(table.dialect.only({column}), table.first_line);
    for (int row = 0; row < sampled_rows && records.next(); ++row)
      numbers.add(cell_at(records.cells(), column));
  }
  return numbers.are_weeks();
}

bool are_year_weeks(std::span<const std::string> cells) {
  WeekNumbers numbers;
  for (const std::string& cell : cells) numbers.add(cell);
  return numbers.are_weeks();
}

void refuse_yearless_days(std::span<const std::string> cells, const Origin& file,
                          std::size_t line) {
  std::optional<calendar::Date> previous;
  std::string_view example;
  std::set<int> numbers;
  int same_month = 0, other_month = 0, others = 0;
  bool has_single_digit = false;
  for (const std::string& cell : cells) {
    const std::optional<calendar::Date> date = month_and_number(cell);
    // Of a header's cells, only the first few may name other things.
    if (!date && example.empty() && ++others > 16) return;
    if (!date) continue;
    const int number = date->year % 100;
    if (number == 0 || number > 31) return;
    if (example.empty()) example = cell;
    numbers.insert(number);
    has_single_digit |= std::ranges::count_if(cell, is_digit) == 1;
    if (previous && previous->month != date->month) ++other_month;
    if (previous && previous->month == date->month && previous->year != date->year) ++same_month;
    previous = date;
  }
  // Yearly accounts are headed Mar-19, Mar-20 and so on, while spreadsheets write days as 19-Mar.
  const bool may_be_years = other_month == 0 && !starts_with_digit(example) &&
                            example.find(' ') == std::string_view::npos && numbers.size() < 28 &&
                            !numbers.contains(1);
  if (!has_single_digit && (same_month == 0 || 2 * same_month < other_month || may_be_years))
    return;
  refuse(file, line,
         Message("{} and the dates after it seem to be days, and the year is missing; write "
                 "dates like 2024-01-31, or if they are months, like Jan 2024",
                 cite(example)));
}

void refuse_yearless_days(const Table& table, int column) {
  if (!month_and_number(table.rows.front().cell(column))) return;
  std::vector<std::string> cells;
  for (const Row& row : table.rows) {
    if (cells.empty() || cells.back() != row.cell(column)) cells.emplace_back(row.cell(column));
  }
  constexpr std::size_t enough = 3;
  if (cells.size() < enough) {
    read_below_sample(table, column, [&](const std::string& cell) {
      cells.push_back(cell);
      return cells.size() < enough;
    });
  }
  refuse_yearless_days(cells, table.file(), table.rows.front().line);
}

}  // namespace emmsp::io
