// A pivot with a row for each time, whose header names the series.
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/header.hpp"
#include "io/pivots/series_header.hpp"
#include "io/pivots/writers.hpp"

namespace emmsp::io {
namespace {

/// Whether the top row holds the names of the fields whose labels fill the rows below it.
bool has_field_names(const PivotAxis& columns) {
  const std::size_t fields = columns.levels.size() - 1;
  for (std::size_t i = 0; i < columns.entries.size(); ++i) {
    if (columns.entries[i].labels[0].empty() == (i < fields)) return false;
  }
  return fields > 1;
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
        ids_(frame_.named_ids(settings)) {
    find_factors();
  }

  /// Decides on the sample alone.
  bool is_pivot() {
    if (!find_labels()) return false;
    PivotAxis rows = frame_.sampled_rows();
    frame_.classify(rows, ids_);
    if (!rows.has(LabelKind::year) && !rows.has(LabelKind::time)) return false;
    is_marked_ = frame_.is_marked();
    if (frame_.header.size() > 1) is_marked_ |= name_columns();
    // LibreOffice gives the measures a column of labels, whose rows are series of their own.
    for (const int column : frame_.labels) {
      if (!rows.is_compact && is_measure_heading(table_.names[column]) && !contains(ids_, column) &&
          measure_in(table_.rows[0].cell(column)))
        ids_.push_back(measure_column_ = column);
    }
    if (is_marked_ || measure_column_ >= 0) return true;
    const bool has_parts = std::ranges::count_if(rows.levels, is_dated) > 1;
    if (rows.is_compact)
      return (has_parts && !rows.has(LabelKind::time)) || has_summing_heading(rows);
    const std::size_t month = rows.level_of(LabelKind::month);
    const auto is_quarter = [&](const PivotAxis::Entry& row) {
      return kind_of_label(row.labels[month]) == LabelKind::quarter;
    };
    return has_sparse_level(rows) || has_subtotal(rows) ||
           (rows.has(LabelKind::month) && std::ranges::any_of(rows.entries, is_quarter));
  }

  PlainTable flatten() {
    if (frame_.header.size() == 1) name_columns();
    rows_ = frame_.read_rows(settings_, true);
    frame_.classify(rows_, ids_);
    rows_.resolve();
    if (settings_.side != SideFile::none && is_marked_ && !rows_.has(LabelKind::clock))
      return write_cells(frame_, rows_, frame_.id_levels(rows_, ids_), settings_);
    first_month_ = rows_.first_month();
    const bool has_zeros = frame_.blanks_are_zeros(rows_, settings_);
    const auto is_data = [](const PivotAxis::Entry& row) {
      return row.has_numbers && !row.is_total;
    };
    const auto last = std::find_if(rows_.entries.rbegin(), rows_.entries.rend(), is_data);
    last_line_of_zeros_ = has_zeros && last != rows_.entries.rend() ? last->place : 0;
    roles_.assign(table_.width(), Role::other);
    for (const int column : frame_.labels) roles_[column] = Role::label;
    for (const PivotAxis::Entry& column : frame_.columns.entries) {
      if (!contains(factors_, static_cast<int>(column.place)))
        roles_[column.place] = column.is_total && takes_all_ ? Role::total : Role::value;
    }
    std::vector<int> sources(table_.width());
    std::iota(sources.begin(), sources.end(), 0);
    if (has_compact_ids()) sources.insert(sources.begin() + frame_.labels[0], frame_.labels[0]);
    TextWriter text = frame_.writer(std::move(sources));
    text.go_to_line(table_.header_line);
    write_header(text);
    frame_.for_rows([&](std::size_t index, Cells cells, std::size_t /*line*/) {
      if (const auto time = frame_.time_of(rows_, index))
        write_row(rows_.entries[index], *time, cells, text);
    });
    const std::size_t totals = takes_all_ ? frame_.columns.count_totals() : 0;
    PlainTable plain = frame_.finish(text, rows_, totals, zeros_, settings_);
    if (measure_column_ >= 0) plain.id_columns = {std::to_string(measure_column_ + 1)};
    return plain;
  }

 private:
  enum class Role { label, value, total, other };

  void find_factors() {
    factors_ = named_by(table_, options_.exog);
    for (const int column : named_by(table_, options_.past_exog)) factors_.push_back(column);
  }

  [[nodiscard]] bool is_named_as_time(int column) const {
    return contains(times_, column) || is_pivot_corner(table_.names[column]) ||
           part_in_name(table_.names[column]) != TimePart::none;
  }

  [[nodiscard]] bool may_give_time(int column) const {
    const auto is_filled = [&](const Row& row) { return !row.cell(column).empty(); };
    const auto first = std::ranges::find_if(table_.rows, is_filled);
    const LabelKind kind =
        first == table_.rows.end() ? LabelKind::blank : kind_of_label(first->cell(column));
    return is_named_as_time(column) || (is_dated(kind) && kind != LabelKind::number);
  }

  /// The end of the columns before the first of numbers that is neither an id nor a part of the
  /// time.
  [[nodiscard]] int end_of_first_labels() const {
    const auto holds_values = [&](int column) {
      return table_.kinds[column] == CellKind::number && !contains(ids_, column) &&
             !contains(times_, column) &&
             !(is_named_as_time(column) && column + 1 < table_.width());
    };
    // Codes in the first column repeat, and values do not.
    if (holds_values(0) && !may_give_time(0) && 2 * count_distinct(table_, 0) > table_.rows.size())
      return 0;
    int end = 1;
    while (end < table_.width() && !holds_values(end)) ++end;
    return end;
  }

  /// They are the first columns, and later ones if those are ids or the first give no time.
  bool find_labels() {
    const int end = end_of_first_labels();
    std::vector<int>& labels = frame_.labels;
    for (int column = 0; column < end; ++column) {
      if (table_.kinds[column] != CellKind::missing && !contains(factors_, column))
        labels.push_back(column);
    }
    const bool has_time =
        std::ranges::any_of(labels, [&](int column) { return may_give_time(column); });
    const std::size_t first_labels = labels.size();
    const int remarks = first_remark_column(table_),
              first_value = labels.empty() ? 0 : labels.back() + 1;
    for (int column = first_value; column < remarks; ++column) {
      const bool is_time =
          contains(times_, column) ||
          (!has_time && (is_named_as_time(column) || table_.kinds[column] == CellKind::time));
      (is_time || contains(ids_, column) ? labels : frame_.values).push_back(column);
    }
    if (labels.empty() || labels.size() > most_label_columns || frame_.values.empty()) return false;
    // Where the order of the columns does not show it, an outer level changes less often.
    const auto changes = [&](int column) {
      int count = 0;
      for (std::string_view above; const Row& row : table_.rows) {
        if (!row.cell(column).empty() && !may_name_total(row.cell(column)))
          count += std::exchange(above, row.cell(column)) != row.cell(column) ? 1 : 0;
      }
      return count;
    };
    if (labels.size() > first_labels) std::ranges::stable_sort(labels, {}, changes);
    return true;
  }

  /// Names each column by the rows of the header that tell it from the others, without captions and
  /// units. True if the header has groups, which only a pivot's reader would keep.
  bool name_columns() {
    PivotAxis& columns = frame_.columns = frame_.read_columns(settings_);
    const bool has_names_below =
        columns.levels.size() > 2 && columns.count_labels(columns.levels.size() - 1) == 0;
    if (has_field_names(columns) && !has_names_below) columns.drop_level(0);
    const auto rank = [&](std::size_t level) {
      const auto is_name = [&](const PivotAxis::Entry& column) {
        const std::string& label = column.labels[level];
        return !label.empty() && !is_unit(label) && (!may_name_total(label) || measure_in(label));
      };
      return std::pair(columns.count_labels(level) > 1 || columns.entries.size() == 1,
                       std::ranges::count_if(columns.entries, is_name));
    };
    std::size_t inner = 0;
    for (std::size_t level = 1; level < columns.levels.size(); ++level) {
      if (rank(level) >= rank(inner)) inner = level;
    }
    columns.mark_totals(inner);
    const bool has_subtotals =
        columns.levels.size() > 1 &&
        std::ranges::any_of(columns.entries, [&](const PivotAxis::Entry& column) {
          return column.is_total && column.labels[inner].empty();
        });
    for (std::size_t level = columns.levels.size(); level-- > 0;) {
      if (level != inner && columns.count_labels(level) < 2) columns.drop_level(level);
    }
    columns.resolve();
    // Of two rows that would each do, the one that also names the labels' columns is the header.
    for (const bool spares_named : {true, false}) {
      columns.drop_needless_names([&](std::size_t level) {
        const auto has_level = [&](const Row& row) {
          return row.cell(frame_.values[0]) == columns.entries[0].labels[level] &&
                 !row.cell(frame_.labels[0]).empty();
        };
        return !has_subtotals && !has_names_below &&
               !(spares_named && std::ranges::any_of(frame_.header, has_level));
      });
    }
    for (const PivotAxis::Entry& column : columns.entries) {
      std::string name;
      for (const std::string& label : column.labels)
        name += name.empty() || label.empty() ? label : '/' + label;
      if (!column.is_total || !name.empty()) frame_.table.names[column.place] = name;
      if (!column.has_numbers && std::ranges::any_of(column.labels, is_placeholder))
        frame_.table.names[column.place].clear();
    }
    find_factors();
    return has_subtotals || has_names_below || (columns.levels.size() > 1 && takes_all_);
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

  /// The level whose column gets the whole time, unless the user has chosen the columns; else -1.
  [[nodiscard]] int level_of_time() const {
    const bool has_parts =
        std::ranges::count_if(rows_.levels, is_dated) > 1 && options_.time.empty();
    const auto last = std::find_if(rows_.levels.rbegin(), rows_.levels.rend(), is_dated);
    return has_parts ? static_cast<int>(rows_.levels.rend() - last) - 1 : -1;
  }

  /// A compact pivot's one column of labels gives way to one of times, and may add one of ids.
  [[nodiscard]] bool has_compact_ids() const {
    return rows_.is_compact && (!ids_.empty() || rows_.has(LabelKind::name));
  }

  void write_header(TextWriter& text) {
    std::vector<std::string> names = table_.names;
    for (int level = 0; level <= level_of_time() && !rows_.is_compact; ++level) {
      if (is_dated(rows_.levels[level]))
        names[frame_.labels[level]] = level == level_of_time() ? "ds" : "";
    }
    for (int column = 0; column < table_.width(); ++column) {
      if (rows_.is_compact && roles_[column] == Role::label) {
        if (has_compact_ids()) text.add(ids_.empty() ? "unique_id" : names[column]);
        names[column] = options_.time.empty() || !ids_.empty() ? "ds" : options_.time;
      }
      // A lone column of values may have no name, and the parser would then not see it.
      if (names[column].empty() && frame_.values == std::vector{column}) names[column] = "y";
      text.add(roles_[column] == Role::total ? "" : names[column]);
    }
  }

  [[nodiscard]] std::string joined_names(const PivotAxis::Entry& row) const {
    std::string id;
    for (std::size_t level = 0; level < rows_.levels.size(); ++level) {
      if (rows_.levels[level] == LabelKind::name)
        (id += id.empty() ? "" : "/") += row.labels[level];
    }
    return id;
  }

  std::string text_of(const TimeParts& time, std::size_t line) {
    frame_.check_year(time, first_month_, line);
    return time.text(first_month_);
  }

  void write_label(const PivotAxis::Entry& row, const TimeParts& time, int column,
                   TextWriter& text) {
    if (rows_.is_compact) {
      if (has_compact_ids()) text.add(joined_names(row));
      const std::size_t clock = rows_.level_of(LabelKind::clock);
      text.add(text_of(time, row.place) +
               (rows_.has(LabelKind::clock) ? ' ' + row.labels[clock] : ""));
      return;
    }
    const auto level = std::ranges::find(frame_.labels, column) - frame_.labels.begin();
    const int timed = level_of_time();
    text.add(level == timed                                   ? text_of(time, row.place)
             : level < timed && is_dated(rows_.levels[level]) ? ""
                                                              : row.labels[level]);
  }

  void write_row(const PivotAxis::Entry& row, const TimeParts& time, Cells cells,
                 TextWriter& text) {
    text.go_to_line(row.place);
    // A series starts with its first value, as it does among records.
    const bool has_zeros = row.place <= last_line_of_zeros_;
    std::vector<bool>& has_started = has_started_[has_zeros ? joined_names(row) : ""];
    has_started.resize(table_.width());
    for (int column = 0; column < std::max<int>(table_.width(), std::ssize(cells)); ++column) {
      const std::string_view cell = cell_at(cells, column);
      const Role role = column < table_.width() ? roles_[column] : Role::other;
      if (role == Role::label) {
        write_label(row, time, column, text);
        continue;
      }
      const bool is_value = has_zeros && role == Role::value;
      const bool is_zero = is_value && cell.empty() && has_started[column];
      if (is_value && !cell.empty()) has_started[column] = true;
      zeros_ += is_zero ? 1 : 0;
      text.add(is_zero ? "0" : role == Role::total ? "" : cell);
    }
  }

  PivotFrame frame_;
  const Table& table_;
  const ReadSettings& settings_;
  const ReadOptions& options_;
  std::vector<int> ids_;
  std::vector<int> times_ = named_by(table_, {options_.time});
  std::vector<int> factors_;
  bool takes_all_ = options_.takes_all_values() || settings_.side != SideFile::none;
  std::vector<Role> roles_;  ///< For each column.
  PivotAxis rows_;
  bool is_marked_ = false;
  int measure_column_ = -1;
  int first_month_ = 1;
  std::size_t last_line_of_zeros_ = 0;
  std::map<std::string, std::vector<bool>> has_started_;  ///< By id and column.
  std::size_t zeros_ = 0;
};

}  // namespace

std::optional<PlainTable> flatten_down(const Dialect& dialect, const ReadSettings& settings,
                                       std::vector<Row> rows) {
  std::optional<PivotFrame> frame = find_series_header(dialect, std::move(rows));
  if (!frame) return std::nullopt;
  DownPivot pivot(std::move(*frame), settings);
  if (!pivot.is_pivot()) return std::nullopt;
  return pivot.flatten();
}

}  // namespace emmsp::io
