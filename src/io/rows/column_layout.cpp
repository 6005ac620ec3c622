#include "io/rows/layouts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <unordered_map>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/time_reader.hpp"
#include "io/facts.hpp"
#include "io/limits.hpp"
#include "io/lookalikes.hpp"
#include "io/message.hpp"
#include "io/rows/length.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

std::vector<int> value_and_factor_columns(const ColumnRoles& columns) {
  std::vector<int> all = columns.values;
  all.insert(all.end(), columns.factors.begin(), columns.factors.end());
  return all;
}

std::optional<double> read_truth(std::string_view cell) {
  const std::string word = lowercase(cell);
  if (is_one_of(word, "true yes wahr vrai истина")) return 1;
  if (is_one_of(word, "false no falsch faux ложь")) return 0;
  return std::nullopt;
}

/// In a lone column an empty cell is a blank line, unless the whole file is double-spaced.
bool blank_lines_are_cells(const Table& table) {
  const auto adjoin = [](const Row& above, const Row& below) {
    return above.line + 1 == below.line;
  };
  return table.width() == 1 &&
         (table.rows.size() < 3 ||
          std::adjacent_find(table.rows.begin(), table.rows.end(), adjoin) != table.rows.end());
}

class Scanner {
 public:
  Scanner(const Table& table, const ColumnRoles& columns, const Settings& settings,
          const Wanted& wanted, Scan& scan)
      : table_(table),
        columns_(columns),
        wanted_(wanted),
        scan_(scan),
        tracked_(value_and_factor_columns(columns)),
        values_(table, settings, tracked_),
        strays_(table),
        has_time_(columns.time.main >= 0),
        blank_is_gap_(blank_lines_are_cells(table)) {}

  void run() {
    Records records(table_.dialect, table_.first_line);
    while (records.next()) take(records.cells(), records.line());
    if (scan_.groups.empty()) refuse(table_.file(), table_.first_line, "there are no rows of data");
    strays_.add_notes(scan_.notes);
    scan_.notes.insert(scan_.notes.end(), values_.notes().begin(), values_.notes().end());
    describe_text(records.text(), table_, values_.mark(0), scan_);
  }

 private:
  void take(Cells cells, std::size_t line) {
    if (std::all_of(cells.begin(), cells.end(),
                    [](std::string_view cell) { return cell.empty(); })) {
      if (!has_time_ && columns_.ids.empty() && (blank_is_gap_ || !cells.empty())) ++blank_rows_;
      return;
    }
    Group* group = find_group(cells);
    // The rows of another reader's series are only counted.
    if (group != nullptr && !group->wanted && !columns_.ids.empty()) {
      strays_.expect_no_footer();
      ++group->rows;
      return;
    }
    const std::optional<calendar::Time> time =
        has_time_ ? read_time(columns_.time, cells) : std::nullopt;
    if (has_time_ ? !time && skip_undated(cells, line, group) : skip_unnumbered(cells, line, group))
      return;
    strays_.expect_no_footer();
    if (group == nullptr) group = &add_group(line);
    if (has_time_ && !time) spoil(*group, line, time_problem(cells));
    for (; blank_rows_ > 0; --blank_rows_) add_row(*group, {}, line, time);
    add_row(*group, cells, line, time);
  }

  /// Sets `id_`, and gives its group if it has one.
  Group* find_group(Cells cells) {
    if (columns_.ids.empty()) return scan_.groups.empty() ? nullptr : scan_.groups.data();
    id_ = cell_at(cells, columns_.ids[0]);
    for (std::size_t i = 1; i < columns_.ids.size(); ++i)
      id_.append("/").append(cell_at(cells, columns_.ids[i]));
    if (id_.empty()) id_ = no_id;
    // Files come in order of series or of time, so it is mostly the same group or the next.
    for (const std::size_t guess : {last_group_, last_group_ + 1}) {
      if (guess < scan_.groups.size() && scan_.groups[guess].id == id_)
        return &scan_.groups[last_group_ = guess];
    }
    const auto found = group_of_id_.find(id_);
    return found == group_of_id_.end() ? nullptr : &scan_.groups[last_group_ = found->second];
  }

  Group& add_group(std::size_t line) {
    last_group_ = scan_.groups.size();
    group_of_id_.emplace(id_, last_group_);
    Group& group = scan_.groups.emplace_back();
    group.id = id_;
    const std::size_t count = columns_.values.size();
    group.tracks.resize(tracked_.size());
    group.wanted = false;
    for (std::size_t slot = 0; slot < count; ++slot) {
      group.tracks[slot].wanted = wanted_(last_group_ * count + slot);
      group.wanted |= group.tracks[slot].wanted;
    }
    if (!group.wanted) group.tracks = {};
    if (group.wanted && columns_.ids.empty()) reserve_rows(group);
    if (id_ == no_id) spoil(group, line, "the id is empty; fill it in on every row");
    return group;
  }

  /// Growing by doubling would copy a long series, and touch twice its memory.
  void reserve_rows(Group& group) const {
    constexpr std::size_t most_cells = 50'000'000;
    const std::size_t rows =
        std::min(estimate_rows(table_) * 9 / 8, most_cells / (group.tracks.size() + 2));
    if (has_time_) group.stamps.reserve(rows), group.lines.reserve(rows);
    for (Track& track : group.tracks) track.values.reserve(track.wanted ? rows : 0);
  }

  /// Decides about a row whose time cannot be read: true if it is no data at all.
  bool skip_undated(Cells cells, std::size_t line, const Group* group) {
    const std::string_view date = cell_at(cells, columns_.time.main);
    if (strays_.skip_known(cells, date, line)) return true;
    const bool has_value = parse_any_number(cell_at(cells, tracked_[0])).has_value();
    if (columns_.ids.empty()) {
      if (has_value && starts_with_digit(date)) return false;
      if (is_missing(date) && is_missing(cell_at(cells, tracked_[0]))) return true;
    } else if (group != nullptr || (has_value && id_ != no_id)) {
      return false;
    }
    strays_.skip_as_footer(line, time_problem(cells));
    return true;
  }

  /// The same in a file without times, where only text gives such a row away.
  bool skip_unnumbered(Cells cells, std::size_t line, const Group* group) {
    const std::string_view label = cells[0];
    if (starts_with_digit(label) || is_missing(label) || parse_any_number(label)) return false;
    // "Total" and "#1" are good ids.
    if (!columns_.ids.empty() &&
        (group != nullptr || parse_any_number(cell_at(cells, tracked_[0]))))
      return false;
    return strays_.skip_known(cells, label, line);
  }

  [[nodiscard]] std::string time_problem(Cells cells) const {
    const std::string text = time_text(columns_.time, cells);
    if (text.empty())
      return fmt::format("the time in column {} is empty; fill it in or remove the row",
                         table_.label(columns_.time.main));
    const bool other_order = calendar::parse_time(text, calendar::DateOrder::dmy) ||
                             calendar::parse_time(text, calendar::DateOrder::mdy);
    return fmt::format("{} is not a valid time like {} on line {}; correct or remove the row{}",
                       cite(text), cite(time_text(columns_.time, table_.rows.front().views())),
                       table_.rows.front().line,
                       other_order ? ", or add --date-order dmy or --date-order mdy" : "");
  }

  void spoil(Group& group, std::size_t line, const std::string& problem) const {
    if (columns_.ids.empty()) refuse(table_.file(), line, problem);
    if (group.error.empty()) group.error = locate(table_.file(), line, problem);
  }

  void add_row(Group& group, Cells cells, std::size_t line,
               const std::optional<calendar::Time>& time) {
    if (++group.rows > limits::points) refuse_length(table_, line);
    if (!group.wanted || !group.error.empty()) return;
    const auto& cutoff = scan_.rules.cutoff;
    const bool past_cutoff =
        cutoff && (time ? cutoff->excludes(time->local, time->zone)
                        : cutoff->excludes(static_cast<calendar::Stamp>(group.rows), {}));
    if (past_cutoff && columns_.factors.empty()) return;
    if (std::ssize(cells) > table_.width()) check_extra_cells(group, cells, line);
    if (cells.size() < tracked_.size())
      check_implied_points(absent_cells_ += tracked_.size() - cells.size(), table_.file());
    if (time && !group.add_time(*time, line)) {
      spoil(group, line,
            fmt::format(
                "only one of this time and that on line {} has an offset from UTC; write all alike",
                group.lines.front()));
    }
    for (std::size_t slot = 0; slot < tracked_.size(); ++slot) {
      Track& track = group.tracks[slot];
      if (!track.wanted) continue;
      const bool ended = past_cutoff && slot < columns_.values.size();
      track.values.push_back(ended ? gap
                                   : read_value(track, slot, cell_at(cells, tracked_[slot]), line));
    }
  }

  double read_value(Track& track, std::size_t slot, std::string_view cell, std::size_t line) {
    if (const auto value = values_.read(slot, cell)) return *value;
    if (const auto truth = slot >= columns_.values.size() ? read_truth(cell) : std::nullopt)
      return *truth;
    if (columns_.ids.empty() && columns_.values.size() == 1)
      refuse(table_.file(), line, values_.explain(slot, cell));
    if (track.error.empty()) track.error = locate(table_.file(), line, values_.explain(slot, cell));
    return gap;
  }

  /// A number past the last column is most often the rest of one that a comma split.
  void check_extra_cells(Group& group, Cells cells, std::size_t line) const {
    const auto extra =
        std::find_if(cells.begin() + table_.width(), cells.end(),
                     [](std::string_view cell) { return parse_any_number(cell).has_value(); });
    if (extra == cells.end()) return;
    spoil(group, line,
          fmt::format("the table has {}, but this row goes on with {}; name every column, and put "
                      "cells that hold the separator in quotes",
                      count_of(table_.width(), "column"), cite(*extra)));
  }

  static constexpr std::string_view no_id = "(no id)";

  const Table& table_;
  const ColumnRoles& columns_;
  const Wanted& wanted_;
  Scan& scan_;
  std::vector<int> tracked_;
  ValueReader values_;
  StrayRows strays_;
  bool has_time_;
  bool blank_is_gap_;
  std::size_t blank_rows_ = 0;  ///< Gaps, if more data follows.
  std::size_t absent_cells_ = 0;
  std::string id_;
  std::unordered_map<std::string, std::size_t> group_of_id_;
  std::size_t last_group_ = 0;
};

std::vector<calendar::Time> sampled_times(const Table& table, const TimeColumns& columns) {
  std::vector<calendar::Time> times;
  if (!columns.has_stamps()) return times;
  for (const Row& row : table.rows) {
    if (const auto time = read_time(columns, row.views())) times.push_back(*time);
  }
  if (times.empty()) times.emplace_back();  // The full pass says what is wrong with them.
  return times;
}

}  // namespace

Scan scan_columns(const Dialect& dialect, const Settings& settings, const Wanted& wanted) {
  const auto table = std::make_shared<const Table>(detect_table(dialect, settings));
  const ColumnRoles columns = choose_columns(*table, settings);
  Scan scan;
  scan.notes = table->notes;
  scan.notes.insert(scan.notes.end(), columns.time.notes.begin(), columns.time.notes.end());
  scan.value_names = series_names(*table, columns.values);
  scan.rules.file = table->file();
  scan.rules.value_columns = columns.values.size();
  scan.rules.factor_names = series_names(*table, columns.factors);
  scan.rules.id_flags = [table, columns, flags = std::string()]() mutable {
    return flags.empty() ? flags = suggest_id_flags(*table, columns) : flags;
  };
  set_time_rules(sampled_times(*table, columns.time), columns.time.order, settings, scan);
  if (columns.ids.empty()) check_length(*table, columns.values.size());
  Scanner(*table, columns, settings, wanted, scan).run();
  if (const auto warning = lookalike_warning(scan.groups)) scan.notes.push_back(*warning);
  describe_columns(*table, columns, scan);
  return scan;
}

}  // namespace emmsp::io
