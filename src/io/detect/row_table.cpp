#include "io/detect/row_table.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "calendar/names.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/coarse_rows.hpp"
#include "io/detect/date_order.hpp"
#include "io/detect/header.hpp"
#include "io/detect/short_dates.hpp"
#include "io/detect/totals.hpp"
#include "io/detect/units.hpp"

namespace emmsp::io {
namespace {

constexpr std::size_t sampled_series = 200;

int count_kind(const Row& row, CellKind kind) {
  return static_cast<int>(std::count(row.kinds.begin() + 1, row.kinds.end(), kind));
}

/// Whether a first row of numbers is really a header, such as "id,2020,2021" or "id,1,2,3". Columns
/// of flags may stand between them, and years may also count down or stand among their quarters.
bool numbers_the_columns(const Row& row) {
  const std::string name = plain_name(row.cell(0));
  const bool labels_ids = name.empty() || is_time_name(name) || is_pivot_corner(row.cell(0)) ||
                          measure_in(row.cell(0)) ||
                          is_one_of(name,
                                    "id unique_id name series item sku product article shop store "
                                    "site customer account category country region geo");
  std::vector<int> numbers;
  for (int column = 1; column < row.width(); ++column) {
    if (row.kind(column) != CellKind::number) continue;
    const int number = number_from<int>(row.cell(column)).value_or(-1);
    if (number < 0 || number > 999'999) return false;
    numbers.push_back(number);
  }
  if (count_kind(row, CellKind::time) > std::ssize(numbers)) return true;
  const bool are_years = std::all_of(numbers.begin(), numbers.end(),
                                     [](int number) { return number > 1500 && number < 2300; });
  if (are_years) numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  if (numbers.size() < 2) return false;
  // Months and weeks such as 202348 jump at the turn of the year.
  if (numbers[0] > 9999) {
    const auto is_time = [](int number) {
      return calendar::parse_year_week(std::to_string(number)).has_value();
    };
    return labels_ids && std::ranges::all_of(numbers, is_time) && std::ranges::is_sorted(numbers);
  }
  const int step = are_years && numbers[1] < numbers[0] ? -1 : 1;
  // Values hardly ever count up like years.
  return (labels_ids || row.kind(1) == CellKind::text || (are_years && !has_digit(name))) &&
         std::adjacent_find(numbers.begin(), numbers.end(),
                            [&](int a, int b) { return b != a + step; }) == numbers.end();
}

bool names_times(const Row& row) {
  return count_kind(row, CellKind::number) > 0
             ? numbers_the_columns(row)
             : count_kind(row, CellKind::time) > 1 || are_year_weeks(row.cells);
}

/// Whether a row right below a header of times is more of the header, and not a series.
bool continues_header(const Row& row, const Row& header) {
  bool is_empty = true, repeats = true;
  for (int column = 1; column < header.width(); ++column) {
    if (header.kind(column) != CellKind::number && header.kind(column) != CellKind::time) continue;
    is_empty &= row.kind(column) == CellKind::missing;
    repeats &= row.cell(column) == header.cell(column);
  }
  // Where the corner says "TIME", the name of the ids stands alone below it.
  return repeats || (count_kind(row, CellKind::number) == 0 &&
                     (!is_empty || row.cell(0).empty() || is_time_name(header.cell(0))));
}

/// Eurostat's corner cell names the ids, a backslash, and the time.
bool has_eurostat_corner(const Row& row) {
  return lowercase(row.cell(0)).find("\\time") != std::string::npos;
}

Table find_series_rows(const Dialect& dialect, const ReadSettings& settings) {
  Sample sample = take_sample(dialect, settings, sampled_series);
  std::vector<std::string> units = take_units(sample);
  std::vector<Row>& rows = sample.rows;
  drop_filters(rows, [](const Row& row) { return !row.has(CellKind::number) || names_times(row); });
  const auto has_numbers = [](const Row& row) {
    return count_kind(row, CellKind::number) > 0 && !is_comment(row.cell(0));
  };
  auto first = std::find_if(rows.begin(), rows.end(), has_numbers);
  auto header = std::find_if(rows.begin(), first == rows.end() ? first : first + 1, names_times);
  if (header != rows.end() && header <= first && names_times(*header)) {
    // Of several rows of times, as with quarters above months, the last names the columns.
    for (auto row = header + 1; row < first; ++row) {
      if (names_times(*row)) header = row;
    }
    first = std::find_if(header + 1, rows.end(),
                         [&](const Row& row) { return !continues_header(row, *header); });
    if (has_eurostat_corner(*header)) first = header + 1;
  } else {
    // Series with no values at all may come before the first that has some.
    const auto above =
        std::find_if(std::make_reverse_iterator(first), rows.rend(), [](const Row& row) {
          return count_kind(row, CellKind::missing) + 1 < std::ssize(row.kinds);
        });
    header = above == rows.rend() ? rows.end() : above.base() - 1;
    if (header != rows.end() && first != rows.end()) first = header + 1;
  }
  if (first == rows.end()) {
    refuse(dialect.file(), 0,
           "no row holds an id and then numbers, as {--layout rows} needs; leave that out, or add "
           "{--sep CHARACTER}");
  }
  Table table;
  table.dialect = dialect;
  table.units = std::move(units);
  table.is_sampled_whole = sample.is_whole_file;
  if (header != rows.end()) {
    table.header_line = header->line;
    table.names = header->cells;
  }
  table.first_line = first->line;
  table.rows.assign(std::make_move_iterator(first), std::make_move_iterator(rows.end()));
  table.kinds = usual_kinds(table.rows);
  table.names.resize(std::max(table.kinds.size(), table.names.size()));
  table.kinds.resize(table.names.size());
  return table;
}

bool has_number(const Table& table, int column) {
  return std::any_of(table.rows.begin(), table.rows.end(),
                     [&](const Row& row) { return row.kind(column) == CellKind::number; });
}

/// A few may repeat, as an hour does when the clocks go back.
void refuse_repeated_times(const RowTable& rows) {
  std::set<calendar::Stamp> seen;
  int repeats = 0, example = 0;
  for (std::size_t i = 0; i < rows.times.size(); ++i) {
    const calendar::ParsedTime& time = rows.times[i];
    if (!seen.insert(time.local - time.zone.offset()).second && repeats++ == 0)
      example = rows.columns[i];
  }
  if (repeats < 2 || 10 * repeats <= std::ssize(rows.times)) return;
  refuse(rows.table.file(), rows.table.header_line,
         Message("the header has {} and other times twice; write each year, put a row of names "
                 "above columns that differ in something else, or combine them with {--agg}",
                 rows.table.label(example)));
}

/// Takes the columns that the header gives a time, if they are most of those that hold numbers.
void take_timed_columns(const ReadSettings& settings, RowTable& rows) {
  Table& table = rows.table;
  refuse_yearless_days(table.names, table.file(), table.header_line);
  DateOrderVote vote;
  for (const std::string& name : std::span(table.names).subspan(1))
    vote.add(name, "", table.header_line);
  if (settings.date_order || vote.matters())
    rows.order = settings.date_order ? *settings.date_order : vote.decide(table.file());
  const bool has_weeks = are_year_weeks(table.names);
  CoarseRows coarse;
  std::vector<std::pair<int, calendar::ParsedTime>> timed;
  std::vector<std::string> others;
  for (int column = 1; column < table.width(); ++column) {
    const std::string& name = table.names[column];
    const auto week = has_weeks ? calendar::parse_year_week(name) : std::nullopt;
    const auto time = week ? week->time() : calendar::parse_time(name, rows.order);
    // A column of flags may repeat the time of its values.
    if (time && (name != table.names[column - 1] || has_number(table, column))) {
      timed.emplace_back(column, *time);
      coarse.add(0, *time);
    } else if (table.kinds[column] == CellKind::number && !name.empty()) {
      // A mistyped time would otherwise lose its values.
      if (!timed.empty() && starts_with_digit(name) && !is_total_label(name) && timed.size() > 1) {
        refuse(table.file(), table.header_line,
               Message("{} in the header is not a valid time like {}; correct it", cite(name),
                       table.label(timed[0].first)));
      }
      others.push_back(table.label(column));
    }
  }
  if (timed.size() <= others.size()) return;
  for (const auto& [column, time] : timed) {
    if (coarse.has(0, time.precision)) continue;
    rows.columns.push_back(column);
    rows.times.push_back(time);
  }
  if (!settings.aggregate) refuse_repeated_times(rows);
  if (rows.columns.size() < timed.size())
    table.notes.push_back(CoarseRows::note(timed.size() - rows.columns.size(), "column"));
  if (!others.empty()) table.notes.push_back(untimed_columns_note(others));
}

/// Without times, every column counts but text before the values, and flags and totals among them.
/// If most are months, only those count.
void take_numbered_columns(RowTable& rows) {
  Table& table = rows.table;
  const auto is_month = [](const std::string& name) { return calendar::month_named(name) != 0; };
  const bool has_months = 2 * std::ranges::count_if(table.names, is_month) > table.width();
  std::vector<std::string> others;
  for (int column = 1; column < table.width(); ++column) {
    const std::string& name = table.names[column];
    if (may_name_total(name) || (has_months && !name.empty() && !is_month(name))) {
      if (table.kinds[column] == CellKind::number) others.push_back(table.label(column));
      continue;
    }
    const bool is_text = table.kinds[column] == CellKind::text && table.rows.size() > 1;
    const bool leads = is_text && rows.columns.empty() && column + 1 < table.width();
    const bool is_flag = !has_number(table, column) && is_flag_name(table.names[column]);
    if (table.header_line == 0 || !(leads || is_flag)) rows.columns.push_back(column);
  }
  if (!others.empty()) table.notes.push_back(untimed_columns_note(others));
}

}  // namespace

bool is_flag_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return is_one_of(word, "flag flags status footnote footnotes");
  });
}

Message untimed_columns_note(const std::vector<std::string>& labels) {
  return Message("skipped the columns that have no time in the header: {}", list_of(labels));
}

RowTable detect_row_table(const Dialect& dialect, const ReadSettings& settings) {
  RowTable rows;
  rows.table = find_series_rows(dialect, settings);
  if (rows.table.names.empty()) rows.table.names.resize(1), rows.table.kinds.resize(1);
  rows.has_flags_in_cells = has_eurostat_corner({0, {rows.table.names[0]}, {}});
  take_timed_columns(settings, rows);
  if (rows.times.empty()) take_numbered_columns(rows);
  return rows;
}

}  // namespace emmsp::io
