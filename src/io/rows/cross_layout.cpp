// The full pass over a file whose rows and columns each give a part of the time: years by months,
// or days by times of day.
#include <algorithm>
#include <cmath>
#include <functional>

#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/day_table.hpp"
#include "io/detect/month_table.hpp"
#include "io/detect/suggestions.hpp"
#include "io/detect/time_reader.hpp"
#include "io/rows/extra_cells.hpp"
#include "io/rows/facts.hpp"
#include "io/rows/id_index.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/row_collector.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"

namespace emmsp::io {
namespace {

/// What differs between the two layouts. A slot is one of the value columns.
struct CrossLayout {
  const Table& table;
  ColumnRoles roles;
  const char* bad_row;  ///< A Message's pattern, for the row's label.
  /// The start of a row's period, if its label gives one.
  std::function<std::optional<calendar::ParsedTime>(Cells)> read_start;
  std::function<calendar::ParsedTime(calendar::ParsedTime start, std::size_t slot)> time_of;
  std::vector<bool> is_spare;  ///< For each slot: an empty cell in it is no gap.
  std::function<void(Cells, std::size_t line, std::vector<Message>& notes)> check_row{};
};

class CrossParser {
 public:
  CrossParser(const CrossLayout& layout, const ReadSettings& settings, const Wanted& wanted,
              ParsedFile& parsed)
      : layout_(layout),
        roles_(layout.roles),
        table_(layout.table),
        settings_(settings),
        wanted_(wanted),
        parsed_(parsed),
        values_(table_, settings, roles_.values),
        strays_(table_),
        ids_(roles_.ids, parsed.columns.ids),
        collector_(parsed) {}

  void run() {
    Records records(table_.dialect, table_.first_line);
    while (records.next()) take(records.cells(), records.line());
    collector_.finish();
    strays_.add_notes(parsed_.notes);
    parsed_.notes.insert(parsed_.notes.end(), values_.notes().begin(), values_.notes().end());
    describe_text(records.text(), table_, values_.mark(0), parsed_);
  }

 private:
  void take(Cells cells, std::size_t line) {
    if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty(); }))
      return;
    const std::string_view label = cell_at(cells, roles_.time.main);
    const std::optional<calendar::ParsedTime> start = layout_.read_start(cells);
    // A footer may start with a year too, but then has no cells under the months.
    if (!start || cells.size() == 1) {
      if (!start && strays_.skip_known(cells, label, line)) return;
      strays_.skip_as_footer(line, Message(layout_.bad_row, cite(label)));
      return;
    }
    strays_.expect_no_footer();
    const std::size_t id = ids_.find(with_ids_from_above(cells));
    if (id == ids_.size()) {
      ids_.add();
      parsed_.rows_of_id.push_back(0);
    }
    parsed_.rows_of_id[id] += roles_.values.size();
    if (table_.dialect.separator == ',' && std::ssize(cells) > table_.width()) {
      if (const auto problem = find_shifted_cells(table_, roles_.ids, cells))
        parsed_.faults.of_id.try_emplace(id, locate(table_.file(), line, *problem));
    }
    if (layout_.check_row) layout_.check_row(cells, line, parsed_.notes);
    for (std::size_t slot = 0; slot < roles_.values.size(); ++slot) {
      const std::string_view cell = cell_at(cells, roles_.values[slot]);
      if (!layout_.is_spare[slot] || !settings_.means_missing(cell))
        take_cell(id, layout_.time_of(*start, slot), slot, cell, line);
    }
    collector_.merge_now_and_then();
  }

  /// As in a pivot, an empty label repeats the one above.
  Cells with_ids_from_above(Cells cells) {
    labels_.resize(table_.width());
    views_.resize(table_.width());
    for (const int column : roles_.ids) {
      if (!cell_at(cells, column).empty()) labels_[column] = cells[column];
      views_[column] = labels_[column];
    }
    return views_;
  }

  void take_cell(std::size_t id, const calendar::ParsedTime& time, std::size_t slot,
                 std::string_view cell, std::size_t line) {
    if (collector_.sees_all()) collector_.see(id, time, line, !settings_.means_missing(cell));
    const auto& cutoff = parsed_.options.cutoff;
    if (!wanted_(id) || (cutoff && cutoff->excludes(time.local, time.zone))) return;
    const std::optional<double> value = values_.read(slot, cell);
    if (!value && !parsed_.faults.of_id.contains(id))
      parsed_.faults.of_id[id] =
          locate(table_.file(), {line, roles_.values[slot]}, values_.explain(slot, cell));
    if (!roles_.ids.empty()) parsed_.columns.id_of_row.push_back(static_cast<std::uint32_t>(id));
    parsed_.add_time(time, line);
    parsed_.columns.values[0].rows.push_back(value.value_or(NAN));
  }

  const CrossLayout& layout_;
  const ColumnRoles& roles_;
  const Table& table_;
  const ReadSettings& settings_;
  const Wanted& wanted_;
  ParsedFile& parsed_;
  ValueReader values_;
  StrayRows strays_;
  IdIndex ids_;
  RowCollector collector_;
  std::vector<std::string> labels_;  ///< By column, as is the next.
  std::vector<std::string_view> views_;
};

ParsedFile parse_cross_layout(const CrossLayout& layout, const ReadSettings& settings,
                              const Wanted& wanted) {
  const Table& table = layout.table;
  ParsedFile parsed;
  parsed.columns.values = {{"y"}};
  parsed.id_columns = distinct_names(table, layout.roles.ids);
  parsed.options.vocabulary = file_vocabulary(table.file());
  parsed.options.vocabulary.id_advice = [flags = suggest_id_flags(table, layout.roles)] {
    return flags;
  };
  std::vector<calendar::ParsedTime> times;
  for (const Row& row : table.rows) {
    const auto start = layout.read_start(row.views());
    for (std::size_t slot = 0; start && slot < layout.is_spare.size(); ++slot)
      times.push_back(layout.time_of(*start, slot));
    if (start) break;
  }
  if (times.empty()) times.emplace_back();  // The full pass says what is wrong with the rows.
  set_time_rules(times, layout.roles.time.order, settings, parsed);
  CrossParser(layout, settings, wanted, parsed).run();
  if (parsed.rows_of_id.empty())
    refuse(table.file(), table.first_line, "there are no rows of data");
  parsed.notes.insert(parsed.notes.begin(), table.notes.begin(), table.notes.end());
  parsed.facts.push_back({"layout", settings.options.layout});
  describe_columns(table, layout.roles, parsed);
  return parsed;
}

/// Between spaces an empty cell cannot be seen, so later cells move to earlier months.
void doubt_short_year(const MonthTable& months, Cells cells, std::size_t line,
                      std::vector<Message>& notes) {
  const Table& table = months.table;
  if (table.dialect.separator != ' ' || std::ssize(cells) > months.columns.back()) return;
  const int year = read_year(cell_at(cells, months.year)).value_or(0);
  const Message problem("{} lacks some months, and between spaces it is unclear which", year);
  if (line == table.first_line && year < read_year(table.rows.back().cell(months.year)))
    refuse(table.file(), line, Message("{}; write NA for them", problem));
  if (months.columns.back() + 1 < table.width() && notes.empty())
    notes.emplace_back(
        "{}, so its cells are taken as the first ones; if any is a season or a total, write NA "
        "for the missing months",
        problem);
}

}  // namespace

ParsedFile parse_month_layout(const Dialect& dialect, const ReadSettings& settings,
                              const Wanted& wanted) {
  const MonthTable months = detect_month_table(dialect, settings);
  const auto read_start = [&](Cells cells) {
    const std::optional<int> year = read_year(cell_at(cells, months.year));
    return year ? std::optional(months.start_of(*year)) : std::nullopt;
  };
  const auto time_of = [](calendar::ParsedTime time, std::size_t slot) {
    const auto first = calendar::month_number(calendar::date_of(time.local));
    time.local = calendar::day_in_month(first + static_cast<int>(slot), {});
    return time;
  };
  return parse_cross_layout({months.table, months.roles(),
                             "{} is not a year followed by its months; correct or remove the row",
                             read_start, time_of, std::vector<bool>(months.columns.size()),
                             [&](Cells cells, std::size_t line, std::vector<Message>& notes) {
                               doubt_short_year(months, cells, line, notes);
                             }},
                            settings, wanted);
}

ParsedFile parse_day_layout(const Dialect& dialect, const ReadSettings& settings,
                            const Wanted& wanted) {
  const DayTable days = detect_day_table(dialect, settings);
  const auto time_of = [&](calendar::ParsedTime day, std::size_t slot) {
    day.local = calendar::round_down(day.local, calendar::one_day) + days.slots[slot].start;
    day.zone = {};
    day.is_epoch = false;
    day.precision = calendar::ParsedTime::Precision::clock;
    return day;
  };
  std::vector<bool> is_spare;
  is_spare.reserve(days.slots.size());
  for (const DaySlot& slot : days.slots) is_spare.push_back(slot.is_spare);
  return parse_cross_layout(
      {days.table, days.roles, "{} is not a day followed by its values; correct or remove the row",
       [&](Cells cells) { return read_time(days.roles.time, cells); }, time_of, is_spare},
      settings, wanted);
}

}  // namespace emmsp::io
