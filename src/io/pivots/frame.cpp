#include "io/pivots/frame.hpp"

#include <algorithm>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/header.hpp"
#include "io/detect/month_table.hpp"
#include "io/detect/row_table.hpp"
#include "io/pivots/compact.hpp"
#include "io/rows/facts.hpp"

namespace emmsp::io {

namespace {

/// Whether a row has no cell but labels such as "(blank)".
bool is_unused(const auto& cells) {
  return std::ranges::all_of(
      cells, [](std::string_view cell) { return cell.empty() || is_placeholder(cell); });
}

}  // namespace

std::vector<int> named_by(const Table& table, const std::vector<std::string>& words) try {
  return resolve(table, "", words);
} catch (const Error&) {
  return {};
}

bool spans_columns(const Row& row, int first, int width) {
  while (first < width && row.cell(first).empty()) ++first;
  for (int column = first + 1; column < width; ++column) {
    if (row.cell(column).empty() || row.cell(column) == row.cell(column - 1)) return true;
  }
  return false;
}

Message zeros_note(const std::string& cells) {
  return Message(
      "this is a pivot of sums, so {} counted as 0; if they were not recorded, add {--fill past}",
      cells);
}

PivotFrame::PivotFrame(const Dialect& dialect, std::span<const Row> header_rows,
                       std::span<const Row> data)
    : header(header_rows.begin(), header_rows.end()) {
  table.dialect = dialect;
  table.rows.assign(data.begin(), data.end());
  std::erase_if(table.rows, [](const Row& row) { return row.width() > 0 && is_unused(row.cells); });
  table.first_line = data.front().line;
  table.kinds = usual_kinds(table.rows);
  for (const Row& row : header) {
    table.header_line = row.line;
    table.names.resize(std::max<std::size_t>(table.names.size(), row.width()));
    for (int column = 0, width = row.width(); column < width; ++column) {
      const std::string_view cell = row.cell(column);
      if (table.names[column].empty() || !(cell.empty() || is_unit(cell)))
        table.names[column] = cell;
    }
  }
  table.names.resize(std::max(table.names.size(), table.kinds.size()));
  table.kinds.resize(table.names.size());
}

void PivotFrame::for_rows(const std::function<void(std::size_t, Cells, std::size_t)>& visit) {
  Records records(table.dialect, table.first_line);
  for (std::size_t entry = 0; records.next() && records.line() < footer_line_;) {
    const Cells cells = records.cells();
    const auto is_repeated = [&](const Row& row) { return std::ranges::equal(cells, row.cells); };
    if (cells.size() == 1 && is_comment(cells[0])) continue;
    if (is_unused(cells)) {
      has_placeholders_ |= !std::ranges::all_of(cells, &std::string_view::empty);
    } else if (std::ranges::none_of(header, is_repeated)) {
      visit(entry++, cells, records.line());
    }
  }
  encoding_ = records.text().encoding();
  is_encoding_guessed_ = records.text().is_guessed();
}

PivotAxis PivotFrame::read_rows(const ReadSettings& settings, bool is_timed_down) {
  // So many columns show as well as all whether rows add up, and bound the memory.
  constexpr std::size_t most_compared = 256;
  const std::size_t stride = values.size() / most_compared + 1;
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  PivotAxis rows;
  rows.levels.assign(labels.size(), LabelKind::name);
  rows.names = distinct_names(table, labels);
  std::optional<std::size_t> footer;  // The first of the remarks that follow an empty row.
  rows.numbers = NumberLines((values.size() + stride - 1) / stride);
  for_rows([&](std::size_t index, Cells cells, std::size_t line) {
    const bool follows_gap = index > 0 && rows.entries.back().place + 1 < line;
    PivotAxis::Entry& entry = rows.entries.emplace_back();
    for (const int column : labels) entry.labels.emplace_back(cell_at(cells, column));
    entry.place = line;
    entry.has_numbers =
        std::ranges::any_of(values, [&](int column) { return has_digit(cell_at(cells, column)); });
    rows.numbers.add(decimal, [&](std::size_t i) { return cell_at(cells, values[i * stride]); });
    const auto has_role = [](const std::string& label) {
      return is_dated(kind_of_label(label)) || is_grand_total(label);
    };
    const bool is_remark =
        (follows_gap || footer) && std::ranges::none_of(entry.labels, has_role) &&
        (!entry.has_numbers || (cells.size() - std::ranges::count(cells, "") <= 2 &&
                                (values.size() > 3 || is_timed_down)));
    footer = is_remark ? std::optional(footer.value_or(index)) : std::nullopt;
  });
  rows.is_changed = has_placeholders_;
  const auto remarks = std::span(rows.entries).subspan(footer.value_or(rows.entries.size()));
  // The parsers themselves skip a footer without numbers.
  if (std::ranges::none_of(remarks, &PivotAxis::Entry::has_numbers)) return rows;
  footer_line_ = remarks[0].place;
  notes.push_back(skipped_rows_note(table.file(), remarks.size(), footer_line_, "below the table"));
  rows.entries.resize(*footer);
  rows.is_changed = true;
  return rows;
}

PivotAxis PivotFrame::read_columns(const ReadSettings& settings) const {
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  PivotAxis axis;
  axis.levels.assign(header.size(), LabelKind::name);
  // pandas names each level beside its first label.
  for (const Row& row : header) {
    const std::string_view name = row.cell(values[0] - 1);
    axis.names.emplace_back(name.empty() || name == table.names[values[0] - 1] ? "column" : name);
  }
  axis.numbers = NumberLines(table.rows.size());
  for (const int column : values) {
    PivotAxis::Entry& entry = axis.entries.emplace_back();
    for (const Row& row : header) entry.labels.emplace_back(row.cell(column));
    entry.place = column;
    entry.has_numbers = table.kinds[column] == CellKind::number;
    axis.numbers.add(decimal, [&](std::size_t row) { return table.rows[row].cell(column); });
  }
  return axis;
}

PivotAxis PivotFrame::sampled_rows() const {
  PivotAxis rows;
  for (const Row& row : table.rows) {
    PivotAxis::Entry& entry = rows.entries.emplace_back();
    for (const int column : labels) entry.labels.emplace_back(row.cell(column));
    entry.has_numbers = std::ranges::any_of(
        values, [&](int column) { return row.kind(column) == CellKind::number; });
  }
  return rows;
}

void PivotFrame::classify(PivotAxis& rows, const std::vector<int>& ids) const {
  if (labels.size() == 1 && split_by_kinds(rows)) return;
  std::vector<std::string> names;
  names.reserve(labels.size());
  for (const int column : labels) names.push_back(table.names[column]);
  rows.classify(std::move(names));
  for (std::size_t level = 0; level < labels.size(); ++level) {
    // Of two columns of dates, only the first can be a level of the time.
    if (contains(ids, labels[level]) || rows.level_of(rows.levels[level]) < level)
      rows.levels[level] = LabelKind::name;
  }
}

std::optional<TimeParts> PivotFrame::time_of(const PivotAxis& rows, std::size_t index) const {
  const PivotAxis::Entry& row = rows.entries[index];
  if (row.is_total) return std::nullopt;
  TimeParts time;
  const std::optional<std::string> bad = rows.add_time(row, time);
  if (!bad) return time;
  if (!row.has_numbers) return std::nullopt;
  refuse(table.file(), row.place,
         Message("{} is not a time, as the labels around it are; correct or remove the row",
                 cite(*bad)));
}

std::vector<int> PivotFrame::named_ids(const ReadSettings& settings) const {
  const std::string& typed = settings.options.id;
  if (typed == "none") return {};
  if (settings.side == SideFile::none) return named_by(table, {typed});
  std::vector<int> found = find_names(table.names, typed);
  std::erase(found, -1);
  return found;
}

std::vector<std::size_t> PivotFrame::id_levels(const PivotAxis& rows,
                                               const std::vector<int>& ids) const {
  std::vector<std::size_t> levels;
  for (const int column : ids) {
    if (!rows.is_compact && contains(labels, column))
      levels.push_back(std::ranges::find(labels, column) - labels.begin());
  }
  if (!levels.empty()) return levels;
  for (std::size_t level = 0; level < rows.levels.size(); ++level) {
    if (rows.levels[level] == LabelKind::name) levels.push_back(level);
  }
  return levels;
}

bool PivotFrame::is_marked() const {
  return std::ranges::any_of(table.names, is_pivot_corner) ||
         std::ranges::any_of(table.names, is_grand_total);
}

std::string PivotFrame::captioned_measure() const {
  for (const Row& row : header) {
    if (const auto measure = measure_in(row.cell(0))) return std::string(*measure);
  }
  return "";
}

void PivotFrame::note_untimed_columns() {
  std::vector<std::string> untimed;
  for (const PivotAxis::Entry& column : columns.entries) {
    if (TimeParts time; !column.is_total && column.has_numbers && columns.add_time(column, time))
      untimed.push_back(table.label(static_cast<int>(column.place)));
  }
  if (!untimed.empty()) notes.push_back(untimed_columns_note(untimed));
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
  NumberLines lines(table.rows.size());
  NumberLines::Sum sum(lines);
  const auto add = [&](std::ptrdiff_t column) {
    lines.add(decimal,
              [&](std::size_t row) { return table.rows[row].cell(static_cast<int>(column)); });
    return lines.size() - 1;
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

TextWriter PivotFrame::writer(std::vector<int> sources) const {
  const auto back = [sources = std::move(sources)](CellPlace place) {
    const bool is_known = place.column >= 0 && place.column < std::ssize(sources);
    return CellPlace(place.line, is_known ? sources[place.column] : -1);
  };
  return {table.file().rewritten(back), separator()};
}

PlainTable PivotFrame::finish(TextWriter& text, const PivotAxis& rows, std::size_t total_columns,
                              std::size_t zeros, const ReadSettings& settings) {
  if (is_encoding_guessed_) notes.insert(notes.begin(), encoding_note(encoding_));
  const auto is_total = [](const PivotAxis::Entry& entry) {
    return entry.is_total && entry.has_numbers;
  };
  if (const std::size_t count = rows.count_totals(); count > 0) {
    notes.push_back(skipped_rows_note(
        table.file(), count, std::ranges::find_if(rows.entries, is_total)->place, "of totals"));
  }
  if (total_columns > 0)
    notes.emplace_back("skipped {} of totals", count_of(total_columns, "column"));
  if (zeros > 0 && !settings.fill) notes.push_back(zeros_note(count_of(zeros, "empty cell")));
  const std::shared_ptr<ByteSource> source = text.finish();
  return {.dialect = {source.get(), "UTF-8", separator(), table.dialect.is_exact, source},
          .notes = notes,
          .encoding = encoding_};
}

}  // namespace emmsp::io
