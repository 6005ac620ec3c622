#include "io/detect/month_table.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "calendar/cursor.hpp"
#include "calendar/names.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/units.hpp"

namespace emmsp::io {
namespace {

/// "Jan", "Sept.", "1", "01", "M01" or "1月"; else 0.
int month_of_column(std::string_view name) {
  take_suffix(name, ".");
  if (const int month = calendar::month_named(name)) return month;
  if (!take_prefix(name, "M")) take_suffix(name, "月");
  const int number = number_from<int>(name).value_or(0);
  return number >= 1 && number <= 12 ? number : 0;
}

/// A row of data may hold the numbers 1 to 12 too, but then has a year as well.
bool names_months(const Row& row) {
  return !find_month_columns(row.cells).empty() &&
         std::none_of(row.cells.begin(), row.cells.end(),
                      [](const std::string& cell) { return read_year(cell).has_value(); });
}

/// Takes the rows from the header on, or without one from the first year that has twelve cells.
Table find_year_rows(const Dialect& dialect, const ReadSettings& settings) {
  Sample sample = take_sample(dialect, settings, 2000);
  std::vector<Row>& rows = sample.rows;
  Table table;
  table.dialect = dialect;
  table.units = take_units(sample);
  table.is_sampled_whole = sample.is_whole_file;
  auto first = std::find_if(rows.begin(), rows.end(), names_months);
  if (first != rows.end()) {
    table.header_line = first->line;
    table.names = (first++)->cells;
  } else {
    first = std::find_if(rows.begin(), rows.end(), [](const Row& row) {
      return row.width() >= 13 && read_year(row.cell(0));
    });
    // Columns that have other names must not be taken for months.
    if (first != rows.begin() && first != rows.end() && first[-1].width() >= 13 &&
        !is_comment(first[-1].cell(0)))
      first = rows.end();
  }
  const auto has_year = [](const Row& row) {
    return row.width() > 1 && std::any_of(row.cells.begin(), row.cells.end(), read_year);
  };
  std::copy_if(std::make_move_iterator(first), std::make_move_iterator(rows.end()),
               std::back_inserter(table.rows), has_year);
  if (table.rows.empty()) {
    refuse(dialect.file(), 0,
           "{--layout months} needs a header with the twelve months, and below it a row for each "
           "year; leave it out, or add {--sep CHARACTER} if the columns are split wrongly");
  }
  table.first_line = table.rows.front().line;
  table.kinds = usual_kinds(table.rows);
  // Between spaces, a header may have a comment's mark first, or no name above the years.
  if (dialect.separator == ' ' && table.header_line != 0) {
    if (table.names[0] == "#") table.names.erase(table.names.begin());
    if (month_of_column(table.names[0]) != 0) table.names.insert(table.names.begin(), "");
  }
  // A comma in a number gives its row more cells than the header has names.
  if (table.header_line == 0 || dialect.separator != ',')
    table.names.resize(std::max(table.kinds.size(), table.names.size()));
  table.kinds.resize(table.names.size());
  return table;
}

/// A column named as the year, or else the first that mostly holds years.
int find_year_column(const MonthTable& months) {
  const Table& table = months.table;
  int found = -1;
  for (int column = table.width(); column-- > 0;) {
    const auto holds_year = [&](const Row& row) { return read_year(row.cell(column)).has_value(); };
    if (std::count(months.columns.begin(), months.columns.end(), column) > 0 ||
        std::count(months.ids.begin(), months.ids.end(), column) > 0 ||
        2 * std::count_if(table.rows.begin(), table.rows.end(), holds_year) <=
            std::ssize(table.rows))
      continue;
    if (part_named(table.names[column]) == TimePart::year) return column;
    found = column;
  }
  return found;
}

}  // namespace

std::optional<int> read_year(std::string_view cell) {
  calendar::Cursor cursor{cell};
  const bool is_fiscal = cursor.take_any({"FY ", "FY"});
  const calendar::Digits digits = cursor.take_digits(4);
  const int year =
      is_fiscal && digits.count == 2 ? calendar::full_year(digits.value) : digits.value;
  if (year < 1000 || year >= calendar::last_year) return std::nullopt;
  cell = cursor.rest;
  if (cell == ".0" || (cell.size() <= 4 && !has_digit(cell)))
    return year;  // As in 2024* or 2024 (p).
  if (!take_prefix(cell, "-") && !take_prefix(cell, "/") && !take_prefix(cell, "\u2013"))
    return std::nullopt;
  const auto next = number_from<int>(cell);
  return next == year + 1 || next == (year + 1) % 100 ? std::optional(year) : std::nullopt;
}

bool is_fiscal_year(std::string_view cell) {
  return cell.starts_with("FY") && cell.find_first_of("-/\xe2") == std::string_view::npos;
}

Message check_first_month(std::string_view year, int first_month, const Origin& file,
                          std::size_t line) {
  const bool has_both = !is_fiscal_year(year) && has_digit(year.substr(4)) && !year.ends_with(".0");
  if (first_month == 1) {
    return is_fiscal_year(year) || has_both ? Message(
                                                  "{} is read as starting in January; if it does "
                                                  "not, write whole times such as 2024-04",
                                                  cite(year))
                                            : Message();
  }
  if (is_fiscal_year(year)) {
    return Message(
        "{} is read as the year that ends in {}; if it starts then, write both years, as in "
        "2023-24",
        cite(year), read_year(year).value_or(0));
  }
  if (has_both) return {};
  refuse(
      file, line,
      Message("the months do not start with January, so {} may be the year of the first or of the "
              "last; write both years, as in 2023-24",
              cite(year)));
}

std::vector<int> find_month_columns(std::span<const std::string> names) {
  std::vector<int> columns(12, -1);
  for (int column = static_cast<int>(names.size()); column-- > 0;) {
    if (const int month = month_of_column(names[column])) columns[month - 1] = column;
  }
  if (std::count(columns.begin(), columns.end(), -1) > 0) columns.clear();
  return columns;
}

calendar::ParsedTime MonthTable::start_of(int label) const {
  const auto number = calendar::month_number({label - (years_name_ends ? 1 : 0), first_month, 1});
  return *calendar::time_at(calendar::day_in_month(number, {}),
                            calendar::ParsedTime::Precision::month);
}

ColumnRoles MonthTable::roles() const {
  ColumnRoles all{.time = {}, .ids = ids, .values = columns, .factors = {}};
  all.time.coding = TimeColumns::Coding::year;
  all.time.main = year;
  return all;
}

MonthTable detect_month_table(const Dialect& dialect, const ReadSettings& settings) {
  MonthTable months;
  Table& table = months.table = find_year_rows(dialect, settings);
  months.columns = find_month_columns(table.names);
  if (months.columns.empty()) {
    months.columns.resize(12);
    std::iota(months.columns.begin(), months.columns.end(), 1);
    table.names.resize(std::max(13, table.width()));
    table.kinds.resize(table.names.size());
  }
  if (settings.options.id != "none") months.ids = resolve(table, "id", {settings.options.id});
  const std::vector<int> named = resolve(table, "time", {settings.options.time});
  months.year = named.empty() ? find_year_column(months) : named[0];
  std::erase_if(table.rows, [&](const Row& row) { return !read_year(row.cell(months.year)); });
  if (table.rows.empty() || named.size() > 1) {
    refuse(table.file(), table.first_line,
           "no column of years such as 2024 was found; name that one column with {--time}");
  }
  // Columns that start with another month and go round the year make a financial year.
  const auto start = std::min_element(months.columns.begin(), months.columns.end());
  if (start == months.columns.begin() || !std::is_sorted(months.columns.begin(), start) ||
      !std::is_sorted(start, months.columns.end()) ||
      months.columns.back() > months.columns.front())
    return months;
  months.first_month = static_cast<int>(start - months.columns.begin()) + 1;
  std::rotate(months.columns.begin(), start, months.columns.end());
  const std::string_view label = table.rows.front().cell(months.year);
  months.years_name_ends = is_fiscal_year(label);
  const Message note = check_first_month(label, months.first_month, table.file(), table.first_line);
  if (!note.empty()) table.notes.push_back(note);
  return months;
}

}  // namespace emmsp::io
