#include "io/pivots/frame.hpp"

#include <algorithm>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/month_table.hpp"
#include "io/rows/facts.hpp"

namespace emmsp::io {

std::vector<Row> first_rows(const Dialect& dialect, const ReadSettings& settings) {
  constexpr std::size_t most_rows = 200;
  std::vector<Row> rows = take_sample(dialect, settings, most_rows).rows;
  std::erase_if(rows, [](const Row& row) { return row.width() == 0; });
  return rows;
}

bool has_values(const Row& row) {
  return std::count(row.kinds.begin() + 1, row.kinds.end(), CellKind::number) > 0;
}

bool names_periods(const Row& row, int fewest) {
  int periods = 0, names = 0;
  std::optional<int> previous;
  for (int column = 1; column < row.width(); ++column) {
    const std::string_view cell = row.cell(column);
    const LabelKind kind = kind_of_label(cell);
    // Values may look like years too, but do not count up or down.
    if (row.kind(column) == CellKind::number) {
      const int year = read_year(cell).value_or(0);
      if (kind != LabelKind::year || std::abs(year - previous.value_or(year)) > 1) return false;
      previous = year;
    }
    periods += is_dated(kind) ? 1 : 0;
    names += periods > 0 && kind == LabelKind::name && !may_name_total(cell) ? 1 : 0;
  }
  return periods >= fewest && periods > names;
}

PivotFrame::PivotFrame(const Dialect& dialect, std::span<const Row> header_rows,
                       std::span<const Row> data)
    : header(header_rows.begin(), header_rows.end()) {
  table.dialect = dialect;
  table.rows.assign(data.begin(), data.end());
  table.first_line = data.front().line;
  table.kinds = usual_kinds(data);
  for (const Row& row : header) {
    table.header_line = row.line;
    table.names.resize(std::max<std::size_t>(table.names.size(), row.width()));
    for (int column = 0; column < row.width(); ++column) {
      if (!row.cell(column).empty()) table.names[column] = row.cell(column);
    }
  }
  table.names.resize(std::max(table.names.size(), table.kinds.size()));
  table.kinds.resize(table.names.size());
}

void PivotFrame::for_rows(const std::function<void(std::size_t, Cells, std::size_t)>& visit) {
  Records records(table.dialect, table.first_line);
  for (std::size_t entry = 0; records.next();) {
    const Cells cells = records.cells();
    const auto is_repeated = [&](const Row& row) { return std::ranges::equal(cells, row.cells); };
    if (std::ranges::all_of(cells, &std::string_view::empty) ||
        std::ranges::any_of(header, is_repeated))
      continue;
    visit(entry++, cells, records.line());
  }
  encoding_ = records.text().encoding();
  is_encoding_guessed_ = records.text().is_guessed();
}

PivotAxis PivotFrame::read_rows(const ReadSettings& settings) {
  // So many columns show as well as all whether rows add up, and bound the memory.
  constexpr std::size_t most_compared = 256;
  const std::size_t stride = values.size() / most_compared + 1;
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  PivotAxis rows;
  rows.levels.assign(labels.size(), LabelKind::name);
  rows.numbers = NumberLines((values.size() + stride - 1) / stride);
  for_rows([&](std::size_t /*entry*/, Cells cells, std::size_t line) {
    PivotAxis::Entry& entry = rows.entries.emplace_back();
    for (const int column : labels) entry.labels.emplace_back(cell_at(cells, column));
    entry.place = line;
    entry.has_numbers =
        std::ranges::any_of(values, [&](int column) { return has_digit(cell_at(cells, column)); });
    rows.numbers.add(decimal, [&](std::size_t i) { return cell_at(cells, values[i * stride]); });
  });
  return rows;
}

PivotAxis PivotFrame::read_columns(const ReadSettings& settings) const {
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  PivotAxis columns;
  columns.numbers = NumberLines(table.rows.size());
  for (const int column : values) {
    PivotAxis::Entry& entry = columns.entries.emplace_back();
    for (const Row& row : header) entry.labels.emplace_back(row.cell(column));
    entry.place = column;
    entry.has_numbers = table.kinds[column] == CellKind::number;
    columns.numbers.add(decimal, [&](std::size_t row) { return table.rows[row].cell(column); });
  }
  return columns;
}

NumberLines PivotFrame::sampled_numbers(const ReadSettings& settings) const {
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  NumberLines lines(values.size());
  for (const Row& row : table.rows)
    lines.add(decimal, [&](std::size_t i) { return row.cell(values[i]); });
  return lines;
}

bool PivotFrame::blanks_are_zeros(const PivotAxis& rows, const ReadSettings& settings) const {
  if (settings.fill) return settings.fill == grid::GapFill::zero;
  const auto grand = std::ranges::find_if(table.names, is_grand_total);
  if (rows.totals_are_sums || grand == table.names.end()) return rows.totals_are_sums;
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  NumberLines columns(table.rows.size());
  NumberLines::Sum sum(columns);
  const auto add = [&](std::ptrdiff_t column) {
    columns.add(decimal,
                [&](std::size_t row) { return table.rows[row].cell(static_cast<int>(column)); });
    return columns.size() - 1;
  };
  for (const int column : values) {
    if (!may_name_total(table.names[column])) sum.add(add(column));
  }
  return sum.terms() > 1 && sum.equals(add(grand - table.names.begin()));
}

void PivotFrame::check_year(const TimeParts& time, int first_month, std::size_t line) {
  if (!time.whole.empty() || (time.month == 0 && time.quarter == 0 && time.week == 0) ||
      std::exchange(has_noted_year_, true))
    return;
  if (Message note = check_first_month(time.year_label, first_month, table.file(), line);
      !note.empty())
    notes.push_back(std::move(note));
}

char PivotFrame::separator() const {
  const char own = table.dialect.separator;
  return own == ' ' || own == no_separator ? '\t' : own;
}

PlainTable PivotFrame::finish(TextWriter& text, const PivotAxis& rows, std::size_t total_columns,
                              std::size_t zeros, const ReadSettings& settings) {
  if (is_encoding_guessed_) notes.insert(notes.begin(), encoding_note(encoding_));
  const auto is_total = [](const PivotAxis::Entry& entry) {
    return entry.is_total && entry.has_numbers;
  };
  if (const std::size_t count = rows.count_totals(); count > 0) {
    notes.emplace_back("skipped {} of totals, {} line {}", count_of(count, "row"),
                       count == 1 ? "on" : "from",
                       std::ranges::find_if(rows.entries, is_total)->place);
  }
  if (total_columns > 0)
    notes.emplace_back("skipped {} of totals", count_of(total_columns, "column"));
  if (zeros > 0 && !settings.fill) {
    notes.emplace_back(
        "this is a pivot of sums, so {} counted as 0; if they were not recorded, add {--fill past}",
        count_of(zeros, "empty cell"));
  }
  PlainTable plain{.text = text.finish(), .dialect = {}, .notes = notes, .encoding = encoding_};
  plain.dialect = {plain.text.get(), "UTF-8", separator(), table.dialect.is_exact};
  return plain;
}

void PlainTable::complete(ParsedFile& parsed) const {
  parsed.notes.insert(parsed.notes.begin(), notes.begin(), notes.end());
  for (Fact& fact : parsed.facts) {
    if (fact.key == "encoding") fact.value = encoding;
  }
  parsed.facts.push_back({"pivot", "yes"});
  if (id_columns.empty()) return;
  parsed.id_columns = id_columns;
  parsed.facts.push_back({"id column", list_of(id_columns)});
  std::vector<std::vector<std::string>>& parts = parsed.columns.ids.parts;
  const std::vector<std::string> joined = std::move(parts[0]);
  parts.assign(id_columns.size(), {});
  for (std::string_view id : joined) {
    for (std::vector<std::string>& part : parts) {
      part.emplace_back(id.substr(0, id.find(id_joint)));
      id.remove_prefix(std::min(part.back().size() + 1, id.size()));
    }
  }
}

}  // namespace emmsp::io
