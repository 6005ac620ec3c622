// A pivot with a row for each series, and the times along its header.
#include <algorithm>
#include <set>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/row_table.hpp"
#include "io/pivots/compact.hpp"
#include "io/pivots/writers.hpp"

namespace emmsp::io {
namespace {

/// For a header that the parser of rows can read as it is, or none.
PivotFrame plain_frame(const Dialect& dialect, const ReadSettings& settings) {
  const RowTable found = detect_row_table(dialect, settings);
  std::vector<Row> header;
  if (found.table.header_line != 0)
    header.push_back({found.table.header_line, found.table.names, {}});
  PivotFrame frame(dialect, header, found.table.rows);
  Table& table = frame.table;
  table.is_sampled_whole = found.table.is_sampled_whole;
  frame.values = found.columns;
  std::erase_if(frame.values, [&](int column) { return column >= table.width(); });  // All empty.
  // Names such as V1 and V2 show that the values start at once, and the labels come last.
  const auto stem = [&](int column) {
    std::string name = table.names[column];
    return std::erase_if(name, is_digit) > 0 ? std::optional(name) : std::nullopt;
  };
  if (table.width() > 2 && table.kinds[0] <= CellKind::number &&
      table.kinds.back() == CellKind::text && stem(0) && stem(0) == stem(1)) {
    frame.values.insert(frame.values.begin(), 0);
    while (table.kinds[frame.values.back()] == CellKind::text) frame.values.pop_back();
  }
  frame.labels = columns_except(table, {frame.values});
  std::erase_if(frame.labels, [&](int column) {
    return table.kinds[column] == CellKind::missing ||
           (!frame.values.empty() && column > frame.values[0] && column < frame.values.back());
  });
  return frame;
}

/// Whether those columns' labels are often empty or repeated in the sample.
bool leave_rows_alike(const PivotFrame& frame, const std::vector<int>& columns) {
  std::set<std::string> seen{""};
  int rows = 0, unnamed = 0;
  for (const Row& row : frame.table.rows) {
    if (!row.has(CellKind::number)) continue;
    std::string key;
    for (const int column : columns) key += row.cell(column);
    ++rows;
    unnamed += seen.insert(key).second ? 0 : 1;
  }
  return 5 * unnamed >= rows;
}

/// The first column of labels, or all of them if it does not tell the rows apart. Those after the
/// values count only if they are needed and are no remarks.
std::vector<int> usual_labels(const PivotFrame& frame) {
  const Table& table = frame.table;
  std::vector<int> before, after;
  for (const int column : frame.labels)
    (column < frame.values[0] ? before : after).push_back(column);
  const auto is_bookkeeping = [&](int column) {
    return table.kinds[column] == CellKind::number &&
           (may_name_total(table.names[column]) ||
            (table.header_line != 0 && table.names[column].empty() &&
             is_row_counter(table.rows, column)));
  };
  const auto is_text = [&](int column) { return table.kinds[column] == CellKind::text; };
  if (!std::ranges::all_of(before, is_bookkeeping) || std::ranges::any_of(after, is_text))
    std::erase_if(before, is_bookkeeping);
  std::erase_if(after, [&](int column) {
    const auto is_filled = [&](const Row& row) { return !row.cell(column).empty(); };
    if (before.empty()) return is_bookkeeping(column) || (frame.values[0] > 0 && !is_text(column));
    return !is_text(column) || before.size() > 1 || !std::ranges::all_of(table.rows, is_filled) ||
           count_distinct(table, column) < 2;
  });
  before.insert(before.end(), after.begin(), after.end());
  if (before.empty()) return {frame.values[0] > 0 ? 0 : table.width() - 1};
  return leave_rows_alike(frame, {before[0]}) ? before : std::vector{before[0]};
}

/// The columns of --id, or else the usual ones. A side file may have one more for its measures.
std::vector<int> choose_labels(const PivotFrame& frame, const std::vector<int>& named,
                               const ReadSettings& settings) {
  std::vector<int> ids = named.empty() ? usual_labels(frame) : named;
  if (settings.side == SideFile::none) return ids;
  const bool needs_more = leave_rows_alike(frame, ids);
  for (const int column : frame.labels) {
    const auto names_factor = [&](const Row& row) {
      return settings.names_factor(row.cell(column));
    };
    if (!contains(ids, column) && frame.table.kinds[column] == CellKind::text &&
        ((needs_more && column < frame.values[0]) ||
         is_measure_heading(frame.table.names[column]) ||
         std::ranges::any_of(frame.table.rows, names_factor)))
      ids.push_back(column);
  }
  return ids;
}

/// Whether the first rows have a total, a label twice, or a first row that is the sum of the next.
bool shows_groups(const PivotFrame& frame, const ReadSettings& settings) {
  const Table& table = frame.table;
  const NumberLines rows = frame.sampled_numbers(settings);
  const auto is_total = [](const Row& row) { return may_name_total(row.cell(0)); };
  return frame.is_marked() || std::ranges::any_of(table.rows, is_total) ||
         count_distinct(table, 0) < table.rows.size() ||
         (rows.size() > 0 && rows.sums_neighbours(0, 1, std::vector<bool>(rows.size())));
}

class AcrossWriter {
 public:
  AcrossWriter(PivotFrame& frame, const ReadSettings& settings)
      : frame_(frame), settings_(settings), names_(frame.table.names), is_skipped_(names_.size()) {
    for (const int column : frame.labels) is_skipped_[column] = true;
    std::fill_n(is_skipped_.begin(), frame.values[0], true);
    // Text after numbered values would be taken for one more.
    for (int column = frame.values.back() + 1; column < frame.table.width(); ++column)
      is_skipped_[column] = is_skipped_[column] || frame.table.kinds[column] == CellKind::text;
  }

  /// Gives each column of values its whole time, and leaves out all others.
  void name_times() {
    const PivotAxis& columns = frame_.columns;
    const bool has_years = columns.has(LabelKind::year) || columns.has(LabelKind::time);
    const int first_month = columns.first_month();
    is_skipped_.assign(names_.size(), true);
    frame_.values.clear();
    for (const PivotAxis::Entry& column : columns.entries) {
      TimeParts time;
      if (column.is_total || columns.add_time(column, time)) continue;
      is_skipped_[column.place] = false;
      frame_.values.push_back(static_cast<int>(column.place));
      if (has_years) frame_.check_year(time, first_month, frame_.table.header_line);
      names_[column.place] = has_years ? time.text(first_month) : column.labels.back();
    }
    if (frame_.values.empty())
      refuse(frame_.table.file(), frame_.table.header_line,
             "no column has both a year and its part; write times like 2024-01");
    total_columns_ = columns.count_totals();
    frame_.note_untimed_columns();
  }

  /// `order` lists the levels as the id has them.
  PlainTable write(const PivotAxis& rows, const std::vector<std::size_t>& order) {
    if (frame_.blanks_are_zeros(rows, settings_)) mark_zeros(rows);
    std::vector<int> sources{-1};
    for (int column = 0; column < frame_.table.width(); ++column) {
      if (!is_skipped_[column]) sources.push_back(column);
    }
    TextWriter text = frame_.writer(std::move(sources));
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

/// Only sums show the groups of a compact pivot, since an export drops their indents.
void refuse_hidden_groups(const PivotFrame& frame, const PivotAxis& rows) {
  if (rows.levels.size() > 1 || !is_pivot_corner(frame.table.names[frame.labels[0]])) return;
  std::set<std::string_view> seen;
  for (const PivotAxis::Entry& row : rows.entries) {
    if (row.is_total || !row.has_numbers || row.labels[0].empty() ||
        seen.insert(row.labels[0]).second)
      continue;
    refuse(
        frame.table.file(), row.place,
        Message("{} comes twice, and the pivot's groups cannot be told since they do not add up; "
                "show the pivot in tabular form, with a column for each level",
                cite(row.labels[0])));
  }
}

}  // namespace

std::optional<PlainTable> flatten_across(const Dialect& dialect, const ReadSettings& settings,
                                         std::optional<PivotFrame> timed, bool is_suspected) {
  const bool is_side = settings.side != SideFile::none;
  const bool has_parts = timed && (is_side || timed->columns.is_changed);
  PivotFrame frame = has_parts ? std::move(*timed) : plain_frame(dialect, settings);
  Table& table = frame.table;
  const std::string& typed = settings.options.id;
  const std::vector<int> named =
      is_side ? frame.named_ids(settings) : resolve(table, "id", {typed == "none" ? "" : typed});
  // Numbers after the times may be the only labels.
  const auto is_label = [&](const PivotAxis::Entry& column) {
    TimeParts time;
    return contains(named, static_cast<int>(column.place)) ||
           (frame.labels.empty() && &column == &frame.columns.entries.back() &&
            frame.values[0] == 0 && !column.is_total && frame.columns.add_time(column, time));
  };
  for (PivotAxis::Entry& column : frame.columns.entries) {
    if (!is_label(column)) continue;
    frame.labels.push_back(static_cast<int>(column.place));
    column.is_total = true;
    column.has_numbers = false;
  }
  std::erase_if(frame.values, [&](int column) {
    return contains(named, column) || contains(frame.labels, column);
  });
  if (frame.values.empty()) return std::nullopt;
  if (frame.values[0] == 0 && frame.labels.empty()) {
    // An empty column stands in for the labels, so the rows are named by their lines.
    table.names.emplace_back();
    table.kinds.push_back(CellKind::missing);
  }
  const std::vector<int> ids = choose_labels(frame, named, settings);
  frame.labels = ids;
  std::ranges::sort(frame.labels);
  const bool is_needed = has_parts || !named.empty() || ids != std::vector{0};
  if (!is_needed && !is_suspected && !table.is_sampled_whole &&
      settings.fill != grid::GapFill::zero && !shows_groups(frame, settings))
    return std::nullopt;

  PivotAxis rows = frame.read_rows(settings, false);
  if (rows.entries.empty()) return std::nullopt;
  std::vector<std::size_t> order;
  const bool is_compact = ids.size() == 1 && split_by_sums(rows);
  for (std::size_t level = 0; level < rows.levels.size(); ++level)
    order.push_back(
        is_compact ? level : std::ranges::find(frame.labels, ids[level]) - frame.labels.begin());
  rows.resolve();
  mark_outer_total(rows);
  refuse_hidden_groups(frame, rows);
  if (is_side || frame.columns.has(LabelKind::name)) {
    std::erase_if(order, [&](std::size_t level) { return rows.count_labels(level) == 0; });
    return write_cells(frame, rows, order, settings);
  }
  AcrossWriter writer(frame, settings);
  if (has_parts) writer.name_times();
  PlainTable plain = writer.write(rows, order);
  if (!is_needed && !rows.is_changed && !writer.has_written_zeros()) return std::nullopt;
  plain.shape = PlainTable::Shape::rows;
  for (std::size_t i = 0; i < order.size() && (order.size() > 1 || !named.empty()); ++i)
    plain.id_columns.push_back(rows.names[order[i]]);
  return plain;
}

}  // namespace emmsp::io
