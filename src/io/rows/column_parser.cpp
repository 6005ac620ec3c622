#include "io/rows/column_parser.hpp"

#include <algorithm>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "io/base/limits.hpp"
#include "io/base/message.hpp"
#include "io/detect/time_reader.hpp"
#include "io/detect/units.hpp"
#include "io/detect/word_survey.hpp"
#include "io/rows/extra_cells.hpp"
#include "io/rows/facts.hpp"
#include "io/rows/length.hpp"
#include "io/rows/number_rules.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

std::vector<int> value_and_factor_columns(const ColumnRoles& columns) {
  std::vector<int> all = columns.values;
  all.insert(all.end(), columns.factors.begin(), columns.factors.end());
  return all;
}

/// In a file with one column, a blank line is an empty cell, unless every other line is blank.
bool blank_lines_are_cells(const Table& table) {
  const auto adjoin = [](const Row& above, const Row& below) {
    return above.line + 1 == below.line;
  };
  return table.width() == 1 &&
         (table.rows.size() < 3 ||
          std::adjacent_find(table.rows.begin(), table.rows.end(), adjoin) != table.rows.end());
}

}  // namespace

ColumnParser::ColumnParser(const Table& table, const ColumnRoles& roles,
                           const ReadSettings& settings, const Wanted& wanted,
                           const CoarseRows& skipped, ParsedFile& parsed)
    : table_(table),
      roles_(roles),
      settings_(settings),
      wanted_(wanted),
      skipped_(skipped),
      parsed_(parsed),
      rules_{settings,
             roles,
             parsed.options.cutoff,
             usual_cells(table),
             table.kinds.size(),
             value_and_factor_columns(roles),
             {}},
      values_(table, settings, numeric_),
      strays_(table),
      ids_(roles.ids, parsed.columns.ids),
      collector_(parsed),
      has_ids_(!roles.ids.empty()),
      has_time_(roles.time.main >= 0),
      blank_is_gap_(blank_lines_are_cells(table)) {
  for (auto* list : {&parsed.columns.values, &parsed.columns.factors}) {
    for (grid::NumberColumn& column : *list) outputs_.push_back(&column.rows);
  }
  rules_.has_units = values_.has_units();
  rules_.needs_has_value = collector_.sees_all();
  for (std::size_t slot = 0; slot < numeric_.size(); ++slot) {
    if (has_ids_ || collector_.sees_all() || slot >= roles.values.size() || wanted(slot))
      rules_.slots.push_back(slot);
  }
}

void ColumnParser::finish(const Text& text) {
  if (states_.empty()) refuse(table_.file(), table_.first_line, "there are no rows of data");
  collector_.finish();
  strays_.add_notes(parsed_.notes);
  if (skipped_rows_ > 0) parsed_.notes.push_back(CoarseRows::note(skipped_rows_, "row"));
  parsed_.notes.insert(parsed_.notes.end(), values_.notes().begin(), values_.notes().end());
  describe_text(text, table_, values_.mark(0), parsed_);
}

void ColumnParser::take_row(Cells cells, std::size_t line) {
  if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty(); })) {
    if (!has_time_ && !has_ids_ && (blank_is_gap_ || !cells.empty())) ++blank_rows_;
    return;
  }
  const std::size_t id = ids_.find(cells);
  const bool known = id < ids_.size();
  // The rows of a series that is not wanted are counted, but not parsed.
  if (known && has_ids_ && states_[id] == State::unwanted && !collector_.sees_all()) {
    strays_.expect_no_footer();
    ++parsed_.rows_of_id[id];
    return;
  }
  std::optional<calendar::ParsedTime> time =
      has_time_ ? read_time(roles_.time, cells) : std::nullopt;
  if (time) settings_.localize(*time);
  if (has_time_ ? !time && skip_undated(cells, line, known) : skip_unnumbered(cells, line, known))
    return;
  strays_.expect_no_footer();
  if (!known) add_id(id, line);
  if (has_time_ && !time) spoil(id, {line, roles_.time.main}, bad_times_.explain(cells));
  if (time && skipped_.has(id, time->precision)) {
    ++skipped_rows_;
    return;
  }
  if (time) coarse_.add(id, *time);
  if (time && collector_.sees_all()) collector_.see(id, *time, line, has_value(cells));
  for (; blank_rows_ > 0; --blank_rows_) add_row(id, {}, line, time);
  add_row(id, cells, line, time);
  collector_.merge_now_and_then();
}

bool ColumnParser::has_value(Cells cells) const {
  return std::any_of(roles_.values.begin(), roles_.values.end(),
                     [&](int column) { return !settings_.means_missing(cell_at(cells, column)); });
}

void ColumnParser::add_id(std::size_t id, std::size_t line) {
  ids_.add();
  const std::size_t count = roles_.values.size();
  State& state = states_.emplace_back(State::unwanted);
  for (std::size_t slot = 0; slot < count; ++slot) {
    is_wanted_.push_back(wanted_(id * count + slot) ? 1 : 0);
    if (is_wanted_.back() != 0) state = State::wanted;
  }
  parsed_.rows_of_id.push_back(0);
  if (id == 0 && state == State::wanted && !settings_.aggregate) {
    parsed_.reserve(estimate_rows(table_) * 9 / 8, has_time_,
                    [&](std::size_t slot) { return is_wanted(0, slot); });
  }
  if (ids_.is_blank()) spoil(id, {line, roles_.ids[0]}, "the id is empty; fill it in on every row");
}

/// For a row whose time cannot be read: true if it is not data, such as a total or a footer, and
/// false if it is data with a bad time.
bool ColumnParser::skip_undated(Cells cells, std::size_t line, bool has_known_id) {
  const std::string_view date = cell_at(cells, roles_.time.main);
  if (strays_.skip_known(cells, date, line)) return true;
  const std::string_view value = cell_at(cells, numeric_[0]);
  const bool has_number = roles_.counts_rows ? starts_with_digit(date)
                                             : parse_any_number(value) ||
                                                   (values_.has_units() && split_quantity(value));
  if (!has_ids_) {
    if (has_number && starts_with_digit(date)) return false;
    if (is_missing(date) && is_missing(value) && !roles_.counts_rows) return true;
  } else if (has_known_id || (has_number && !ids_.is_blank())) {
    return false;
  }
  strays_.skip_as_footer(line, bad_times_.explain(cells));
  return true;
}

/// The same for a file without times, where a row that is not data starts with text.
bool ColumnParser::skip_unnumbered(Cells cells, std::size_t line, bool has_known_id) {
  const std::string_view label = cells[0];
  if (starts_with_digit(label) || is_missing(label) || parse_any_number(label)) return false;
  // In a file with ids, "Total" and "#1" may be the names of series.
  if (has_ids_ && (has_known_id || parse_any_number(cell_at(cells, numeric_[0])))) return false;
  return strays_.skip_known(cells, label, line);
}

/// Fails the series of one id, or the whole file if it has no ids.
void ColumnParser::spoil(std::size_t id, CellPlace place, const Message& problem) {
  if (!has_ids_) refuse(table_.file(), place, problem);
  if (states_[id] != State::wanted) return;
  states_[id] = State::spoiled;
  parsed_.faults.of_id[id] = locate(table_.file(), place, problem);
}

void ColumnParser::add_row(std::size_t id, Cells cells, std::size_t line,
                           const std::optional<calendar::ParsedTime>& time) {
  const std::size_t rows = ++parsed_.rows_of_id[id];
  if (rows > limits::points) refuse_length(table_, line);
  if (states_[id] != State::wanted) return;
  const auto& cutoff = parsed_.options.cutoff;
  const bool past_cutoff =
      cutoff && (time ? cutoff->excludes(time->local, time->zone)
                      : cutoff->excludes(static_cast<calendar::Stamp>(rows), {}));
  if (past_cutoff && roles_.factors.empty()) return;
  if (rules_.is_long(cells)) {
    if (const auto problem = find_shifted_cells(table_, roles_.ids, cells))
      spoil(id, line, *problem);
  }
  if (cells.size() < numeric_.size())
    check_implied_points(absent_cells_ += numeric_.size() - cells.size(), table_.file());
  if (has_ids_) parsed_.columns.id_of_row.push_back(static_cast<std::uint32_t>(id));
  if (time) parsed_.add_time(*time, line);
  for (std::size_t slot = 0; slot < numeric_.size(); ++slot) {
    if (is_wanted(id, slot) && !(past_cutoff && slot < roles_.values.size())) {
      outputs_[slot]->push_back(read_value(id, slot, cell_at(cells, numeric_[slot]), line));
    } else if (has_ids_ || is_wanted(id, slot)) {  // Another id may want this column.
      outputs_[slot]->push_back(no_value);
    }
  }
}

double ColumnParser::read_value(std::size_t id, std::size_t slot, std::string_view cell,
                                std::size_t line) {
  if (rules_.is_counted(slot)) return settings_.means_missing(cell) ? no_value : 1;
  const std::vector<std::string>* const words = rules_.words_of(slot);
  if (const auto value = words ? read_word(cell, *words, settings_) : values_.read(slot, cell))
    return *value;
  if (const auto truth = rules_.may_be_truth(slot) ? read_truth(cell) : std::nullopt) return *truth;
  const auto problem = [&] {
    Message why = values_.explain(slot, cell);
    if (!rules_.may_be_truth(slot) || parse_any_number(cell)) return why;
    return Message("{}; if the column holds words or codes, name it in {--categorical}", why);
  };
  if (!has_ids_ && roles_.values.size() == 1 && settings_.side == SideFile::none)
    refuse(table_.file(), {line, numeric_[slot]}, problem());
  Message& fault = parsed_.faults.of_column[{id, slot}];
  if (fault.empty()) fault = locate(table_.file(), {line, numeric_[slot]}, problem());
  return no_value;
}

}  // namespace emmsp::io
