// A pivot with a row for each series, and the times along its header.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/row_table.hpp"
#include "io/pivots/compact.hpp"
#include "io/pivots/frame.hpp"
#include "io/rows/facts.hpp"

namespace emmsp::io {
namespace {

/// Whether a row numbers the quarters, months or weeks of the years above it.
bool counts_periods(const Row& row) {
  int previous = 0, steps = 0;
  for (int column = 1; column < row.width(); ++column) {
    if (row.kind(column) != CellKind::number) continue;
    const int number = number_from<int>(row.cell(column)).value_or(0);
    if (number < 1 || number > 53 || (previous != 0 && number != previous + 1 && number != 1))
      return false;
    steps += previous != 0 && number == previous + 1 ? 1 : 0;
    previous = number;
  }
  return steps >= 3;
}

/// The header whose parts make up the times, such as years above months, if there is one.
std::optional<PivotFrame> frame_with_parts(const Dialect& dialect, const ReadSettings& settings,
                                           std::span<const Row> rows, PivotAxis& columns) {
  auto last = std::ranges::find_if(rows, [](const Row& row) { return names_periods(row, 1); });
  const auto goes_on = [&] {
    return rows.end() - last > 2 && last[1].line == last->line + 1 &&
           (names_periods(last[1], 1) || counts_periods(last[1]));
  };
  // A filter above the pivot, such as "Year,2024", names a period too.
  while (last != rows.end() && !goes_on() && !names_periods(*last, 3))
    last = std::find_if(last + 1, rows.end(), [](const Row& row) { return names_periods(row, 1); });
  const auto first = last;
  while (goes_on()) ++last;
  if (rows.end() - last < 2) return std::nullopt;
  const std::span<const Row> header(first, last + 1);
  int first_value = 1;
  const auto is_period = [&](const Row& row) {
    return is_dated(kind_of_label(row.cell(first_value)));
  };
  while (std::ranges::none_of(header, is_period)) ++first_value;
  // pandas names the labels on a row below the header.
  const bool has_names_below =
      rows.end() - last > 2 && last[1].width() == first_value &&
      std::any_of(first->cells.begin(),
                  first->cells.begin() + std::min(first_value, first->width()), is_time_name);
  PivotFrame frame(dialect, header, {last + (has_names_below ? 2 : 1), rows.end()});
  for (int column = 0; column < first_value && has_names_below; ++column)
    frame.table.names[column] = last[1].cell(column);
  const int width = std::ranges::max(header, {}, &Row::width).width();
  for (int column = first_value; column < width; ++column) frame.values.push_back(column);
  columns = frame.read_columns(settings);
  if (header.size() > 1) {
    columns.classify(std::vector<std::string>(header.size()));
  } else if (!split_by_kinds(columns)) {
    return std::nullopt;
  }
  if (!columns.has(LabelKind::year) || columns.has(LabelKind::time) || columns.has(LabelKind::name))
    return std::nullopt;
  columns.resolve();
  return frame;
}

PivotFrame plain_frame(const Dialect& dialect, const ReadSettings& settings) {
  const RowTable found = detect_row_table(dialect, settings);
  std::vector<Row> header;
  if (found.table.header_line != 0)
    header.push_back({found.table.header_line, found.table.names, {}});
  PivotFrame frame(dialect, header, found.table.rows);
  frame.table.is_sampled_whole = found.table.is_sampled_whole;
  frame.values = found.columns;
  return frame;
}

/// The first column, or if its labels are often empty or repeated, all those before the values.
std::vector<int> usual_labels(const PivotFrame& frame) {
  const Table& table = frame.table;
  std::vector<int> columns;
  for (int column = 0; column < frame.values[0]; ++column) {
    if (table.kinds[column] != CellKind::missing) columns.push_back(column);
  }
  if (columns.empty()) return {0};
  std::set<std::string_view> seen{""};
  int rows = 0, unnamed = 0;
  for (const Row& row : table.rows) {
    if (!has_values(row)) continue;
    ++rows;
    unnamed += seen.insert(row.cell(columns[0])).second ? 0 : 1;
  }
  return 5 * unnamed < rows ? std::vector{columns[0]} : columns;
}

/// Whether the first rows have a total, a label twice, or a first row that is the sum of the next.
bool shows_groups(const PivotFrame& frame, const ReadSettings& settings) {
  const Table& table = frame.table;
  const NumberLines rows = frame.sampled_numbers(settings);
  const auto is_total = [](const Row& row) { return may_name_total(row.cell(0)); };
  return is_pivot_corner(table.names[0]) || std::ranges::any_of(table.names, is_grand_total) ||
         std::ranges::any_of(table.rows, is_total) ||
         count_distinct(table, 0) < table.rows.size() ||
         rows.sums_neighbours(0, 1, std::vector<bool>(rows.size()));
}

class AcrossWriter {
 public:
  AcrossWriter(PivotFrame& frame, const ReadSettings& settings)
      : frame_(frame), settings_(settings), names_(frame.table.names), is_skipped_(names_.size()) {
    for (const int column : frame.labels) is_skipped_[column] = true;
    std::fill_n(is_skipped_.begin(), frame.values[0], true);
  }

  /// Gives each column of values its whole time, and leaves out all others.
  void name_times(const PivotAxis& columns) {
    const int first_month = columns.first_month();
    std::vector<std::string> untimed;
    frame_.values.clear();
    for (const PivotAxis::Entry& column : columns.entries) {
      TimeParts time;
      const bool is_timed = !column.is_total && !columns.add_time(column, time);
      is_skipped_[column.place] = !is_timed;
      if (!is_timed && !column.is_total && column.has_numbers)
        untimed.push_back(frame_.table.label(static_cast<int>(column.place)));
      if (!is_timed) continue;
      frame_.check_year(time, first_month, frame_.table.header_line);
      names_[column.place] = time.text(first_month);
      frame_.values.push_back(static_cast<int>(column.place));
    }
    if (frame_.values.empty())
      refuse(frame_.table.file(), frame_.table.header_line,
             "no column has both a year and its part; write times like 2024-01");
    total_columns_ = columns.count_totals();
    if (!untimed.empty()) frame_.notes.push_back(untimed_columns_note(untimed));
  }

  /// `order` lists the levels as the id has them.
  PlainTable write(const PivotAxis& rows, const std::vector<std::size_t>& order) {
    if (frame_.blanks_are_zeros(rows, settings_)) mark_zeros(rows);
    TextWriter text = frame_.writer();
    if (frame_.table.header_line != 0) {
      text.go_to_line(frame_.table.header_line);
      const bool is_own = frame_.header.size() == 1 && frame_.labels == std::vector{0};
      write_row(is_own ? names_[0] : "id",
                std::vector<std::string_view>(names_.begin(), names_.end()), false, text);
    }
    frame_.for_rows([&](std::size_t index, Cells cells, std::size_t line) {
      const PivotAxis::Entry& row = rows.entries[index];
      if (row.is_total) return;
      std::string id;
      for (const std::size_t level : order) {
        const std::string& label = row.labels[level];
        (id += label.empty() && order.size() > 1 ? "(blank)" : label) += id_joint;
      }
      id.pop_back();
      text.go_to_line(line);
      write_row(id, cells, true, text);
    });
    return frame_.finish(text, rows, total_columns_, zeros_, settings_);
  }

  [[nodiscard]] bool has_written_zeros() const { return zeros_ > 0; }

 private:
  /// A period in which none of several series has a value is still to come.
  void mark_zeros(const PivotAxis& rows) {
    const bool is_alone = std::ranges::count(rows.entries, false, &PivotAxis::Entry::is_total) == 1;
    auto end = is_alone ? frame_.values.end() : frame_.values.begin();
    frame_.for_rows([&](std::size_t index, Cells cells, std::size_t /*line*/) {
      for (auto column = end; column != frame_.values.end() && !rows.entries[index].is_total;
           ++column) {
        if (!cell_at(cells, *column).empty()) end = column + 1;
      }
    });
    may_be_zero_.resize(names_.size());
    std::for_each(frame_.values.begin(), end, [&](int column) { may_be_zero_[column] = true; });
  }

  /// A series starts with its first value, as it does among records.
  void write_row(std::string_view label, Cells cells, bool is_data, TextWriter& text) {
    text.add(label);
    bool has_started = false;
    for (std::size_t column = 0; column < std::max(cells.size(), may_be_zero_.size()); ++column) {
      if (column < is_skipped_.size() && is_skipped_[column]) continue;
      const std::string_view cell = cell_at(cells, static_cast<int>(column));
      const bool is_value = is_data && column < may_be_zero_.size() && may_be_zero_[column];
      const bool is_zero = is_value && has_started && cell.empty();
      has_started |= is_value && !cell.empty();
      zeros_ += is_zero ? 1 : 0;
      text.add(is_zero ? "0" : cell);
    }
  }

  PivotFrame& frame_;
  const ReadSettings& settings_;
  std::vector<std::string> names_;
  std::vector<bool> is_skipped_;
  std::vector<bool> may_be_zero_;
  std::size_t total_columns_ = 0;
  std::size_t zeros_ = 0;
};

void mark_outer_total(PivotAxis& rows) {
  std::vector<bool> is_total;
  for (const PivotAxis::Entry& entry : rows.entries) is_total.push_back(entry.is_total);
  if (const auto outer = rows.numbers.outer_total(is_total))
    rows.is_changed = rows.entries[*outer].is_total = true;
}

}  // namespace

std::optional<PlainTable> flatten_across(const Dialect& dialect, const ReadSettings& settings,
                                         bool is_suspected) {
  PivotAxis columns;
  std::optional<PivotFrame> parted =
      frame_with_parts(dialect, settings, first_rows(dialect, settings), columns);
  const bool has_parts = parted.has_value();
  PivotFrame frame = has_parts ? std::move(*parted) : plain_frame(dialect, settings);
  const std::string& typed = settings.options.id;
  const std::vector<int> named = resolve(frame.table, "id", {typed == "none" ? "" : typed});
  std::erase_if(frame.values, [&](int column) { return contains(named, column); });
  if (frame.values.empty()) return std::nullopt;
  const std::vector<int> ids = named.empty() ? usual_labels(frame) : named;
  frame.labels = ids;
  std::ranges::sort(frame.labels);
  const bool is_needed = has_parts || !named.empty() || ids != std::vector{0};
  if (!is_needed && !is_suspected && !frame.table.is_sampled_whole &&
      settings.fill != grid::GapFill::zero && !shows_groups(frame, settings))
    return std::nullopt;

  PivotAxis rows = frame.read_rows(settings);
  if (rows.entries.empty()) return std::nullopt;
  std::vector<std::size_t> order;
  std::vector<std::string> id_columns;
  if (ids.size() == 1 && split_by_sums(rows)) {
    for (std::size_t level = 0; level < rows.levels.size(); ++level) {
      order.push_back(level);
      id_columns.push_back(fmt::format("level {}", level + 1));
    }
  } else {
    for (const int column : ids)
      order.push_back(std::ranges::find(frame.labels, column) - frame.labels.begin());
    if (ids.size() > 1 || !named.empty()) id_columns = distinct_names(frame.table, ids);
  }
  rows.resolve();
  mark_outer_total(rows);
  AcrossWriter writer(frame, settings);
  if (has_parts) writer.name_times(columns);
  PlainTable plain = writer.write(rows, order);
  if (!is_needed && !rows.is_changed && !writer.has_written_zeros()) return std::nullopt;
  plain.has_series_in_rows = true;
  plain.id_columns = std::move(id_columns);
  return plain;
}

}  // namespace emmsp::io
