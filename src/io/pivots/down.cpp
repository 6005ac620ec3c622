// A pivot with a row for each time. Its header names the series, or else gives the rest of the
// time, as when the months go down and the years across.
#include <algorithm>
#include <map>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/pivots/compact.hpp"
#include "io/pivots/frame.hpp"

namespace emmsp::io {
namespace {

constexpr int most_label_columns = 6;

/// Whether a label is repeated, or left empty, above the next of `width` columns.
bool spans_columns(const Row& row, int width) {
  for (int column = 2; column < width && !row.cell(1).empty(); ++column) {
    if (row.cell(column).empty() || row.cell(column) == row.cell(column - 1)) return true;
  }
  return false;
}

/// The header is the last row of several cells above the first numbers, with any row of groups.
std::optional<PivotFrame> find_frame(const Dialect& dialect, std::span<const Row> rows) {
  const auto is_header = [](const Row& row) {
    return row.width() > 1 && (names_periods(row, 2) || !row.has(CellKind::number));
  };
  for (std::size_t header = 0; header + 3 < rows.size(); ++header) {
    if (!is_header(rows[header])) continue;
    // The headings of groups may come first.
    const auto is_heading = [](const Row& row) {
      return std::ranges::count(row.cells, "") + 1 == std::ssize(row.cells) &&
             row.width() <= most_label_columns;
    };
    const auto first =
        std::find_if_not(rows.begin() + std::ssize(rows.first(header + 1)), rows.end(), is_heading);
    // A filter above the pivot, such as "Store,12", has a number too, and then a header.
    if (rows.end() - first < 2 || !(has_values(first[0]) || has_values(first[1])) ||
        is_header(first[0]) || is_header(first[1]))
      continue;
    const auto closes_group = [&](int column) {
      return rows[header].cell(column).empty() && may_name_total(rows[header - 1].cell(column));
    };
    // pandas names the time on a row of its own, below a header with groups.
    const bool has_name_below = first != rows.begin() + std::ssize(rows.first(header + 1)) &&
                                is_time_name(rows[header + 1].cell(0));
    bool has_groups =
        has_name_below && header > 0 && spans_columns(rows[header - 1], rows[header].width());
    for (int column = 1; header > 0 && column < rows[header - 1].width(); ++column)
      has_groups |= closes_group(column);
    return PivotFrame(dialect, rows.subspan(header - (has_groups ? 1 : 0), has_groups ? 2 : 1),
                      rows.subspan(header + (has_name_below && has_groups ? 2 : 1)));
  }
  return std::nullopt;
}

/// The columns that a flag names. A bad name is left for the parser to refuse.
std::vector<int> named_by(const Table& table, const std::vector<std::string>& words) try {
  return resolve(table, "", words);
} catch (const Error&) {
  return {};
}

PivotAxis sampled_rows(const PivotFrame& frame) {
  PivotAxis rows;
  for (const Row& row : frame.table.rows) {
    PivotAxis::Entry& entry = rows.entries.emplace_back();
    for (const int column : frame.labels) entry.labels.emplace_back(row.cell(column));
    entry.has_numbers = has_values(row);
  }
  return rows;
}

/// Whether a row such as "North Total" closes the group of the row above it.
bool has_subtotal(const PivotAxis& rows) {
  const auto closes = [](const PivotAxis::Entry& above, const PivotAxis::Entry& row) {
    for (std::size_t level = 0; level + 1 < row.labels.size() && row.labels.back().empty();
         ++level) {
      if (row.labels[level].starts_with(above.labels[level] + ' ') &&
          may_name_total(row.labels[level]))
        return true;
    }
    return false;
  };
  return std::ranges::adjacent_find(rows.entries, closes) != rows.entries.end();
}

class DownPivot {
 public:
  DownPivot(PivotFrame frame, const ReadSettings& settings)
      : frame_(std::move(frame)),
        table_(frame_.table),
        settings_(settings),
        options_(settings.options),
        ids_(named_by(table_, {options_.id})),
        factors_(named_by(table_, options_.exog)) {
    for (const int column : named_by(table_, options_.past_exog)) factors_.push_back(column);
  }

  /// Decides on the sample alone.
  bool is_pivot() {
    if (!find_labels()) return false;
    PivotAxis rows = sampled_rows(frame_);
    classify(rows);
    if (!rows.is_dated()) return false;
    if (names_periods(frame_.header.back(), 2) && options_.values.empty())
      return crosses_times(rows);
    if (options_.layout == "months" || options_.layout == "rows") return false;
    const bool has_parts = std::ranges::count_if(rows.levels, is_dated) > 1;
    if (!rows.has(LabelKind::year) && !rows.has(LabelKind::time)) return false;
    if (is_compact_)
      return is_marked() || (has_parts && !rows.has(LabelKind::time)) || has_summing_heading(rows);
    return is_marked() || has_sparse_level(rows) || has_subtotal(rows);
  }

  PlainTable flatten() {
    rows_ = frame_.read_rows(settings_);
    classify(rows_);
    rows_.resolve();
    first_month_ = std::max(rows_.first_month(), columns_.first_month());
    const bool has_zeros = frame_.blanks_are_zeros(rows_, settings_);
    const auto is_data = [](const PivotAxis::Entry& row) {
      return row.has_numbers && !row.is_total;
    };
    const auto last = std::find_if(rows_.entries.rbegin(), rows_.entries.rend(), is_data);
    last_line_of_zeros_ = has_zeros && last != rows_.entries.rend() ? last->place : 0;
    TextWriter text = frame_.writer();
    text.go_to_line(table_.header_line);
    write_header(text);
    frame_.for_rows([&](std::size_t index, Cells cells, std::size_t line) {
      const PivotAxis::Entry& row = rows_.entries[index];
      if (row.is_total) return;
      TimeParts time;
      if (const auto bad = rows_.add_time(row, time); bad && row.has_numbers) {
        refuse(table_.file(), line,
               Message("{} is no time like the labels around it; correct or remove the row",
                       cite(*bad)));
      } else if (!bad) {
        columns_.is_dated() ? write_cells(row, time, cells, text)
                            : write_row(row, time, cells, text);
      }
    });
    return frame_.finish(text, rows_, columns_.count_totals(), zeros_, settings_);
  }

 private:
  /// They are the columns before the first of numbers that is neither an id nor a part of the time.
  bool find_labels() {
    const std::vector<int> times = named_by(table_, {options_.time});
    int end = 1;
    for (; end < table_.width() && end <= most_label_columns; ++end) {
      const bool is_part =
          part_in_name(table_.names[end]) != TimePart::none && end + 1 < table_.width();
      if (table_.kinds[end] == CellKind::number && !is_part && !contains(ids_, end) &&
          !contains(times, end))
        break;
    }
    for (int column = 0; column < table_.width(); ++column) {
      if (column >= end) frame_.values.push_back(column);
      if (column < end && table_.kinds[column] != CellKind::missing && !contains(factors_, column))
        frame_.labels.push_back(column);
    }
    if (frame_.labels.empty() || frame_.values.empty()) return false;
    // Columns without values may come first.
    for (int column = end - 1; column > frame_.labels.back() && !contains(factors_, column);
         --column)
      frame_.values.insert(frame_.values.begin(), column);
    const auto is_label = [&](int column) { return column < end; };
    return end <= most_label_columns && std::ranges::all_of(ids_, is_label) &&
           std::ranges::all_of(times, is_label);
  }

  /// Whether the header is as a spreadsheet writes that of a pivot table.
  [[nodiscard]] bool is_marked() const {
    return std::ranges::any_of(table_.names, is_pivot_corner) ||
           std::ranges::any_of(table_.names, is_grand_total) || frame_.header.size() > 1;
  }

  void classify(PivotAxis& rows) {
    is_compact_ = frame_.labels.size() == 1 && split_by_kinds(rows);
    if (is_compact_) return;
    std::vector<std::string> names;
    for (const int column : frame_.labels) names.push_back(table_.names[column]);
    rows.classify(names);
    for (std::size_t level = 0; level < names.size(); ++level) {
      LabelKind& kind = rows.levels[level];
      // Of two columns of dates, only the first can be a level of the time.
      if (contains(ids_, frame_.labels[level]) || std::count(rows.levels.data(), &kind, kind) > 0)
        kind = LabelKind::name;
    }
  }

  /// Whether the years are on one axis, and their months or quarters on the other. Years that go
  /// down are left to --layout months, which needs help only with groups.
  bool crosses_times(PivotAxis& rows) {
    frame_.header.erase(frame_.header.begin(), frame_.header.end() - 1);
    columns_ = frame_.read_columns(settings_);
    columns_.classify({""});
    columns_.resolve();
    if (rows.has(LabelKind::time) || columns_.has(LabelKind::time)) return false;
    if (columns_.has(LabelKind::year)) return !rows.has(LabelKind::year);
    return options_.layout == "months" && rows.has(LabelKind::year) && columns_.is_dated() &&
           (is_compact_ || has_sparse_level(rows) || is_marked());
  }

  /// Whether an id or a part of the time is written once, and then left empty for the rows below.
  [[nodiscard]] bool has_sparse_level(const PivotAxis& rows) const {
    const auto matters = [&](std::size_t level) {
      return rows.levels[level] != LabelKind::name || contains(ids_, frame_.labels[level]);
    };
    for (std::size_t level = 0; level + 1 < rows.levels.size(); ++level) {
      const auto is_empty = [&](const PivotAxis::Entry& row) {
        return row.labels[level].empty() && !row.labels.back().empty();
      };
      if (matters(level) && matters(rows.levels.size() - 1) &&
          !rows.entries[0].labels[level].empty() &&
          4 * std::ranges::count_if(rows.entries, is_empty) >= std::ssize(rows.entries))
        return true;
    }
    return false;
  }

  /// Whether the first group's heading is the sum of its rows, as a shop's is of its days.
  [[nodiscard]] bool has_summing_heading(const PivotAxis& rows) const {
    const auto is_innermost = [&](std::size_t i) { return !rows.entries[i].labels.back().empty(); };
    std::size_t row = 1;
    while (row < rows.entries.size() && !is_innermost(row)) ++row;
    const std::size_t heading = row - 1;
    const NumberLines lines = frame_.sampled_numbers(settings_);
    NumberLines::Sum sum(lines);
    for (; row < rows.entries.size() && is_innermost(row); ++row) sum.add(row);
    return rows.has(LabelKind::name) && sum.terms() > 2 && sum.equals(heading);
  }

  /// Where the labels' own columns cannot stay, they give way to one of ids and one of times.
  [[nodiscard]] bool has_new_columns() const { return is_compact_ || columns_.is_dated(); }

  /// The level whose column gets the whole time, unless the user has chosen the columns; else -1.
  [[nodiscard]] int level_of_time() const {
    const bool has_parts =
        std::ranges::count_if(rows_.levels, is_dated) > 1 && options_.time.empty();
    const auto last = std::find_if(rows_.levels.rbegin(), rows_.levels.rend(), is_dated);
    return has_parts ? static_cast<int>(rows_.levels.rend() - last) - 1 : -1;
  }

  void write_header(TextWriter& text) {
    if (has_new_columns()) {
      for (const int column : ids_) text.add(table_.names[column]);
      if (ids_.empty() && rows_.has(LabelKind::name)) text.add("unique_id");
      text.add(options_.time.empty() || !ids_.empty() ? "ds" : options_.time);
    }
    if (columns_.is_dated()) return text.add("y");
    std::vector<std::string> names = table_.names;
    if (frame_.header.size() > 1) {
      PivotAxis groups = frame_.read_columns(settings_);
      groups.levels.assign(2, LabelKind::name);
      groups.resolve();
      for (const auto& [labels, column, has_numbers, is_total] : groups.entries) {
        if (!is_total && !labels[0].empty() && !is_one_of(plain_name(labels[0]), "column_labels"))
          names[column] = labels[0] + '/' + labels[1];
      }
    }
    for (int level = 0; level <= level_of_time() && !has_new_columns(); ++level) {
      if (is_dated(rows_.levels[level]))
        names[frame_.labels[level]] = level == level_of_time() ? "ds" : "";
    }
    for (int column = has_new_columns() ? frame_.values[0] : 0; column < table_.width(); ++column)
      text.add(names[column]);
  }

  [[nodiscard]] std::string joined_names(const PivotAxis::Entry& row) const {
    std::string id;
    for (std::size_t level = 0; level < rows_.levels.size(); ++level) {
      if (rows_.levels[level] == LabelKind::name)
        (id += id.empty() ? "" : "/") += row.labels[level];
    }
    return id;
  }

  void write_id_and_time(const PivotAxis::Entry& row, const TimeParts& time, TextWriter& text) {
    for (const int column : ids_) {
      const auto level = std::ranges::find(frame_.labels, column) - frame_.labels.begin();
      text.add(is_compact_ || level == std::ssize(frame_.labels) ? joined_names(row)
                                                                 : row.labels[level]);
    }
    if (ids_.empty() && rows_.has(LabelKind::name)) text.add(joined_names(row));
    const auto clock = std::ranges::find(rows_.levels, LabelKind::clock) - rows_.levels.begin();
    text.add(text_of(time, row.place) +
             (clock < std::ssize(rows_.levels) ? ' ' + row.labels[clock] : ""));
  }

  std::string text_of(const TimeParts& time, std::size_t line) {
    frame_.check_year(time, first_month_, line);
    return time.text(first_month_);
  }

  void write_row(const PivotAxis::Entry& row, const TimeParts& time, Cells cells,
                 TextWriter& text) {
    text.go_to_line(row.place);
    if (has_new_columns()) write_id_and_time(row, time, text);
    const int timed = level_of_time();
    for (int column = 0, level = 0; column < frame_.values[0] && !has_new_columns(); ++column) {
      if (!contains(frame_.labels, column)) {
        text.add(cell_at(cells, column));
        continue;
      }
      text.add(level == timed                                   ? text_of(time, row.place)
               : level < timed && is_dated(rows_.levels[level]) ? ""
                                                                : row.labels[level]);
      ++level;
    }
    // A series starts with its first value, as it does among records.
    std::vector<bool>& has_started =
        has_started_[row.place <= last_line_of_zeros_ ? joined_names(row) : ""];
    has_started.resize(table_.width());
    for (int column = frame_.values[0]; column < std::max<int>(table_.width(), std::ssize(cells));
         ++column) {
      const std::string_view cell = cell_at(cells, column);
      const bool is_value = row.place <= last_line_of_zeros_ && column < table_.width() &&
                            !contains(factors_, column);
      const bool is_zero = is_value && cell.empty() && has_started[column];
      if (is_value && !cell.empty()) has_started[column] = true;
      zeros_ += is_zero ? 1 : 0;
      text.add(is_zero ? "0" : cell);
    }
  }

  /// Each cell becomes a row, so a bad one has to be refused here, where its line is known.
  void write_cells(const PivotAxis::Entry& row, const TimeParts& time, Cells cells,
                   TextWriter& text) {
    for (const PivotAxis::Entry& column : columns_.entries) {
      const std::string_view cell = cell_at(cells, static_cast<int>(column.place));
      TimeParts whole = time;
      if (column.is_total || cell.empty() || columns_.add_time(column, whole)) continue;
      if (kind_of(cell, settings_) > CellKind::number) {
        refuse(table_.file(), row.place,
               Message("{} in column {} is not a number; correct it, or if it means a missing "
                       "value add {--na}",
                       cite(cell), table_.label(static_cast<int>(column.place))));
      }
      text.go_to_line(table_.header_line + ++cells_written_);
      write_id_and_time(row, whole, text);
      text.add(cell);
    }
  }

  PivotFrame frame_;
  const Table& table_;
  const ReadSettings& settings_;
  const ReadOptions& options_;
  std::vector<int> ids_;
  std::vector<int> factors_;
  PivotAxis rows_;
  PivotAxis columns_;  ///< Empty unless they give a part of the time.
  bool is_compact_ = false;
  int first_month_ = 1;
  std::size_t last_line_of_zeros_ = 0;
  std::map<std::string, std::vector<bool>> has_started_;  ///< By id and column.
  std::size_t zeros_ = 0;
  std::size_t cells_written_ = 0;
};

}  // namespace

std::optional<PlainTable> flatten_down(const Dialect& dialect, const ReadSettings& settings) {
  if (dialect.separator == ' ' || dialect.separator == no_separator ||
      settings.options.time == "none")
    return std::nullopt;
  std::optional<PivotFrame> frame = find_frame(dialect, first_rows(dialect, settings));
  if (!frame) return std::nullopt;
  DownPivot pivot(std::move(*frame), settings);
  if (!pivot.is_pivot()) return std::nullopt;
  return pivot.flatten();
}

}  // namespace emmsp::io
