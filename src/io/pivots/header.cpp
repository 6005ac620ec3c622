#include "io/pivots/header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/month_table.hpp"
#include "io/detect/row_table.hpp"
#include "io/pivots/compact.hpp"

namespace emmsp::io {
namespace {

bool is_period(std::string_view cell) { return is_dated(kind_of_label(cell)); }

int count_periods(const Row& row) {
  return static_cast<int>(std::ranges::count_if(row.cells, is_period));
}

/// The column of a row's first period after its first cell, or else its width.
int first_period(const Row& row) {
  int column = 1;
  while (column < row.width() && !is_period(row.cell(column))) ++column;
  return column;
}

/// Whether a row numbers the quarters, months or weeks of the years above it.
bool counts_periods(const Row& row) {
  int previous = 0, steps = 0;
  for (int column = 1, width = row.width(); column < width; ++column) {
    if (row.kind(column) != CellKind::number) continue;
    const int number = number_from<int>(row.cell(column)).value_or(0);
    if (number < 1 || number > 53 || (previous != 0 && number != previous + 1 && number != 1))
      return false;
    steps += previous != 0 && number == previous + 1 ? 1 : 0;
    previous = number;
  }
  return steps >= 3;
}

/// Whether a row is a plain table's header, under which dates and years are data.
bool names_time_columns(const Row& row, const Row& below) {
  return row.filled() >= static_cast<std::size_t>(below.width()) && count_periods(row) == 0 &&
         !measure_in(row.cell(0)) &&
         std::any_of(row.cells.begin() + 1, row.cells.end(), is_time_name);
}

/// The first row that names several periods, unless data comes before it.
std::optional<std::size_t> find_periods(std::span<const Row> rows, const ReadSettings& settings) {
  constexpr std::size_t most_rows_above = 40;
  const Row& top = rows[0];
  if (top.width() == 3 && top.kind(2) == CellKind::text &&
      read_year(top.cell(0)).value_or(0) + 1 == read_year(top.cell(1)))
    return 0;
  for (std::size_t i = 0; i + 1 < rows.size() && i <= most_rows_above; ++i) {
    const Row& row = rows[i];
    // A budget may be for one period.
    const bool heads_ids =
        settings.side != SideFile::none && row.width() == 2 &&
        (is_pivot_corner(row.cell(0)) || plain_name(row.cell(0)) == "unique_id" ||
         find_name({settings.options.id}, row.cell(0)) == 0);
    if (names_periods(row, heads_ids || counts_periods(rows[i + 1]) ? 1 : 2))
      return i > 0 && names_time_columns(rows[i - 1], row) ? std::nullopt : std::optional(i);
    if (row.has(CellKind::number) && row.filled() > 2) break;  // A filter has two cells.
  }
  return std::nullopt;
}

/// Days that have lost their format would pass for a series, and leave the others without times.
void refuse_serial_header(const Origin& file, const Row& row) {
  if (has_digit(row.cell(0))) return;
  std::vector<int> days;
  for (int column = 1, width = row.width(); column < width; ++column) {
    if (const auto day = number_from<int>(row.cell(column))) days.push_back(*day);
  }
  if (days.size() < 2 || days[0] < 36'526 || days[0] > 55'000) return;
  const int step = days[1] - days[0];
  const auto is_uneven = [&](int a, int b) { return std::abs(b - a - step) > step / 9; };
  const bool is_step = (step >= 28 && step <= 31) || (step >= 90 && step <= 92) ||
                       (days.size() > 6 && (step == 1 || step == 7));
  if (!is_step || std::ranges::adjacent_find(days, is_uneven) != days.end()) return;
  refuse(file, row.line,
         Message("{} and the numbers after it seem to be a spreadsheet's dates; format them as "
                 "dates, or if they are values, put a header above them",
                 days[0]));
}

/// Whether a row below the first one of periods is more of the header, and not data.
bool extends_header(const Row& row, std::span<const Row> header, const ReadSettings& settings) {
  const int first = first_period(header[0]);
  if (row.has(CellKind::number)) {
    const auto spans = [&](const Row& above) {
      return names_periods(above, 1) && spans_columns(above, first, row.width());
    };
    const LabelKind kind = kind_of_label(header[0].cell(first));
    if (counts_periods(row)) return std::ranges::any_of(header, spans);
    return names_periods(row, 1) &&
           ((kind != LabelKind::year && kind != LabelKind::time) ||
            row.kind(first) == CellKind::text || spans_columns(row, first, header[0].width()));
  }
  // Dashes are units, but beside a label they are a series without values.
  return row.width() > first && !settings.names_factor(row.cell(0)) &&
         (row.cell(0).empty() ||
          std::any_of(row.kinds.begin() + first, row.kinds.end(),
                      [](CellKind kind) { return kind != CellKind::missing; }));
}

/// The columns from the first period on, without text and without what stands beside the table.
void find_values(PivotFrame& frame, const Row& inner) {
  const Table& table = frame.table;
  const auto is_text = [&](int column) { return table.kinds[column] > CellKind::number; };
  const auto has_period = [&](int column) {
    return std::ranges::any_of(frame.header,
                               [&](const Row& row) { return is_period(row.cell(column)); });
  };
  int first = first_period(inner), last = table.width() - 1;
  while (first > 1 && !is_text(first - 1) && has_period(first - 1)) --first;
  if (first == 1 && !is_text(0) && kind_of_label(inner.cell(0)) == kind_of_label(inner.cell(1)))
    first = 0;
  while (last > first && !has_period(last)) --last;
  for (int column = 0; column < table.width(); ++column) {
    const bool is_empty = table.kinds[column] == CellKind::missing;
    if (is_empty && table.names[column].empty() && column > last) break;
    // A column of flags may repeat the time of its values.
    const bool is_flag = is_text(column) ? !is_period(inner.cell(column)) ||
                                               inner.cell(column) == inner.cell(column - 1)
                                         : is_empty && is_flag_name(table.names[column]);
    if (column >= first && !is_flag) {
      if (!is_empty || !table.names[column].empty()) frame.values.push_back(column);
    } else if (!is_empty && (column < first || !has_period(column))) {
      frame.labels.push_back(column);
    }
  }
}

/// A year in the corner, or in a filter such as "Year,2024", serves a header that has none.
std::string_view stated_year(std::span<const Row> rows, const Row& inner) {
  if (kind_of_label(inner.cell(0)) == LabelKind::year) return inner.cell(0);
  for (const Row& row : rows) {
    if (part_in_name(row.cell(0)) == TimePart::year &&
        kind_of_label(row.cell(1)) == LabelKind::year)
      return row.cell(1);
  }
  return {};
}

/// Gives the year to months that follow a whole one, as in "Nov 2023, Dec, Jan".
void complete_months(PivotAxis& columns) {
  std::optional<calendar::Date> latest;
  for (PivotAxis::Entry& entry : columns.entries) {
    std::string& label = entry.labels[0];
    const auto time = calendar::parse_time(label, calendar::DateOrder::dmy);
    if (time && time->precision == calendar::ParsedTime::Precision::month) {
      latest = calendar::date_of(time->local);
    } else if (TimeParts parts; latest && !has_digit(label) && parts.add(LabelKind::month, label)) {
      latest = {latest->year + (parts.month < latest->month ? 1 : 0), parts.month, 1};
      label = fmt::format("{}-{:02}", latest->year, latest->month);
      columns.is_changed = true;
    }
  }
}

/// Moves years that stand in the middle of their months to the first of those.
void align_years(PivotAxis& columns) {
  const std::size_t year = columns.level_of(LabelKind::year),
                    month = columns.level_of(LabelKind::month);
  std::vector<PivotAxis::Entry>& entries = columns.entries;
  if (std::max(year, month) == columns.levels.size() || !entries[0].labels[year].empty()) return;
  for (PivotAxis::Entry* start = entries.data(); PivotAxis::Entry & entry : entries) {
    if (entry.labels[month] == entries[0].labels[month]) start = &entry;
    if (!entry.is_total && start->labels[year].empty())
      start->labels[year].swap(entry.labels[year]);
  }
}

/// False unless the levels give a time. `inner` is the one with the most periods.
bool resolve_columns(PivotAxis& columns, std::size_t inner) {
  const std::vector<std::string> names = columns.names;
  columns.classify(std::vector<std::string>(names.size()));
  columns.names = names;
  if (columns.levels[inner] == LabelKind::name) return false;
  columns.mark_totals(inner);
  // A whole time needs no other part, and a date in a title is none.
  const std::vector<LabelKind> kinds = columns.levels;
  for (std::size_t level = kinds.size(); level-- > 0;) {
    const bool is_spare =
        is_dated(kinds[level])
            ? kinds[inner] == LabelKind::time || kinds[level] == LabelKind::time ||
                  kinds[level] == kinds[inner] ||
                  std::ranges::count(std::span(kinds).subspan(level + 1), kinds[level]) > 0
            : columns.count_labels(level) < 2;
    if (is_spare && level != inner) columns.drop_level(level);
  }
  if (columns.levels.size() == 1) {
    complete_months(columns);
    columns.classify({""});
    if (PivotAxis split = columns; split_by_kinds(split) && split.has(LabelKind::year) &&
                                   !split.has(LabelKind::time) && !split.has(LabelKind::name))
      columns = std::move(split);
  }
  align_years(columns);
  const bool is_changed = columns.is_changed;
  columns.resolve();
  columns.drop_needless_names([](std::size_t /*level*/) { return true; });
  columns.is_changed = is_changed || columns.levels.size() > 1;
  return !columns.has(LabelKind::clock);
}

}  // namespace

bool names_periods(const Row& row, int fewest) {
  int periods = 0, names = 0;
  int first_year = 0, previous = 0;
  for (int column = 1, width = row.width(); column < width; ++column) {
    const std::string_view cell = row.cell(column);
    const LabelKind kind = kind_of_label(cell);
    // Values may look like years too, but do not count up or down and then start again.
    if (row.kind(column) == CellKind::number) {
      const int year = read_year(cell).value_or(0);
      if (first_year == 0) first_year = previous = year;
      if (kind != LabelKind::year || (std::abs(year - previous) > 1 && year != first_year)) {
        // A remark beside the table, such as "Target,500", follows an empty cell.
        return periods >= std::max(fewest, 2) && row.kind(column - 1) == CellKind::text &&
               row.cell(column - 2).empty();
      }
      previous = year;
    }
    periods += is_dated(kind) ? 1 : 0;
    names += periods > 0 && kind == LabelKind::name && !may_name_total(cell) ? 1 : 0;
  }
  return periods >= fewest && periods > names;
}

std::optional<PivotFrame> find_timed_header(const Dialect& dialect, const ReadSettings& settings,
                                            std::span<const Row> rows) {
  constexpr std::size_t most_header_rows = 8;
  if (rows.size() < 2) return std::nullopt;
  if (settings.series_in_rows || settings.side != SideFile::none)
    refuse_serial_header(dialect.file(), rows[0]);
  const std::optional<std::size_t> main = find_periods(rows, settings);
  if (!main) return std::nullopt;
  std::size_t begin = *main, end = begin + 1;
  while (end + 1 < rows.size() && end - begin < most_header_rows &&
         extends_header(rows[end], rows.subspan(begin, end - begin), settings))
    ++end;
  const auto is_level = [&](const Row& above, const Row& below) {
    return names_periods(above, 1) ||
           (above.line + 1 == below.line && !above.has(CellKind::number));
  };
  while (begin > 0 && end - begin < most_header_rows && is_level(rows[begin - 1], rows[begin]))
    --begin;
  const std::span header = rows.subspan(begin, end - begin);
  const Row& inner = *std::ranges::max_element(header.rbegin(), header.rend(), {}, count_periods);
  // pandas names the labels on a row below the header, and the times in its corner.
  const int first = first_period(inner);
  const bool has_names_below =
      end + 1 < rows.size() && rows[end].width() == first &&
      std::ranges::any_of(header, [&](const Row& row) {
        return std::any_of(row.cells.begin(), row.cells.begin() + std::min(first, row.width()),
                           is_time_name);
      });
  PivotFrame frame(dialect, header, rows.subspan(end + (has_names_below ? 1 : 0)));
  for (int column = 0; column < first && has_names_below; ++column)
    frame.table.names[column] = rows[end].cell(column);
  find_values(frame, inner);
  const auto has_numbers = [&](int column) {
    return frame.table.kinds[column] == CellKind::number;
  };
  if (std::ranges::none_of(frame.values, has_numbers)) return std::nullopt;

  PivotAxis& columns = frame.columns = frame.read_columns(settings);
  if (!resolve_columns(columns, &inner - header.data())) return std::nullopt;
  const std::string_view year = stated_year(rows.first(*main), inner);
  if (!year.empty() && !columns.has(LabelKind::year) && !columns.has(LabelKind::time)) {
    columns.levels.push_back(LabelKind::year);
    columns.names.emplace_back();
    for (PivotAxis::Entry& entry : columns.entries) entry.labels.emplace_back(year);
    columns.is_changed = true;
  }
  const auto is_named_above = [&](const PivotAxis::Entry& entry) {
    return entry.is_total && entry.has_numbers && inner.cell(static_cast<int>(entry.place)).empty();
  };
  columns.is_changed |=
      frame.values[0] == 0 || std::ranges::any_of(columns.entries, is_named_above);
  return frame;
}

}  // namespace emmsp::io
