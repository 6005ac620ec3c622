// The full pass over a file with a row for each point in time.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "core/large_pages.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"
#include "grid/lookalikes.hpp"
#include "io/detect/coarse_rows.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/suggestions.hpp"
#include "io/detect/time_reader.hpp"
#include "io/facts.hpp"
#include "io/limits.hpp"
#include "io/message.hpp"
#include "io/rows/column_digest.hpp"
#include "io/rows/full_pass.hpp"
#include "io/rows/id_index.hpp"
#include "io/rows/intake.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/length.hpp"
#include "io/rows/number_rules.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"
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

class RowParser {
 public:
  /// Leaves out the rows that `skipped` has.
  RowParser(const Table& table, const ColumnRoles& roles, const Settings& settings,
            const Wanted& wanted, const CoarseRows& skipped, ParsedFile& parsed)
      : table_(table),
        roles_(roles),
        settings_(settings),
        wanted_(wanted),
        skipped_(skipped),
        parsed_(parsed),
        rules_{settings,
               roles,
               parsed.options.cutoff,
               table.kinds.size(),
               value_and_factor_columns(roles),
               {}},
        values_(table, settings, numeric_),
        strays_(table),
        ids_(roles.ids, parsed.columns.ids),
        intake_(parsed),
        has_ids_(!roles.ids.empty()),
        has_time_(roles.time.main >= 0),
        blank_is_gap_(blank_lines_are_cells(table)) {
    for (auto* list : {&parsed.columns.values, &parsed.columns.factors}) {
      for (grid::NumberColumn& column : *list) outputs_.push_back(&column.rows);
    }
    rules_.needs_has_value = intake_.sees_all();
    for (std::size_t slot = 0; slot < numeric_.size(); ++slot) {
      if (has_ids_ || intake_.sees_all() || slot >= roles.values.size() || wanted(slot))
        rules_.slots.push_back(slot);
    }
  }

  /// Gives the coarse rows that it met.
  CoarseRows run() {
    run_full_pass(table_, settings_.effort, *this, parsed_.columns);
    return std::move(coarse_);
  }

  [[nodiscard]] ColumnDigest make_digest() const { return {rules_, values_.known_marks()}; }

  void take(ColumnDigest& digest, Splitter& splitter, Splitter::Place end) {
    const std::size_t first_line = splitter.next_line();
    Pending pending{digest, first_line};
    rows_seen_ = rows_wanted_ = 0;
    for (std::size_t i = 0; i < digest.runs.size(); ++i) {
      if (take_run(digest.runs[i], pending)) continue;
      store(pending);
      const std::size_t stop = i + 1 < digest.runs.size() ? digest.runs[i + 1].offset : end.offset;
      splitter.go_to(digest.runs[i].place());
      while (splitter.place().offset < stop && splitter.next()) {
        if (splitter.line() >= table_.first_line) take(splitter.cells(), splitter.line());
      }
    }
    store(pending);
    digest.reset(values_.known_marks(),
                 has_ids_ && !intake_.sees_all() &&
                     skimming_pays(rows_wanted_, rows_seen_, settings_.effort.threads));
  }

  void finish(const Text& text) {
    if (states_.empty()) refuse(table_.file(), table_.first_line, "there are no rows of data");
    intake_.finish();
    strays_.add_notes(parsed_.notes);
    if (skipped_rows_ > 0) parsed_.notes.push_back(CoarseRows::note(skipped_rows_, "row"));
    parsed_.notes.insert(parsed_.notes.end(), values_.notes().begin(), values_.notes().end());
    describe_text(text, table_, values_.mark(0), parsed_);
  }

 private:
  /// An id's rows are kept only while it is wanted.
  enum class State : std::uint8_t { wanted, unwanted, spoiled };

  using Run = ColumnDigest::Run;

  /// Rows of a digest that have been taken, and wait to be copied together with those that follow.
  struct Pending {
    ColumnDigest& digest;
    std::size_t first_line = 0;  ///< The chunk's.
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  /// Does for a whole run what take() would for each row. False if take() has to.
  bool take_run(const Run& run, Pending& pending) {
    const ColumnDigest& digest = pending.digest;
    const std::size_t line = pending.first_line + run.line;
    if (run.kind == Run::Kind::odd || line < table_.first_line) return false;
    strays_.expect_no_footer();
    const std::size_t id = ids_.find(digest.key(run));
    if (id == ids_.size()) add_id(id, line);
    rows_seen_ += run.rows;
    if (has_ids_ && states_[id] == State::unwanted && !intake_.sees_all()) {
      parsed_.rows_of_id[id] += run.rows;
      return true;
    }
    rows_wanted_ += run.rows;
    if (blank_rows_ > 0) store(pending);
    for (; blank_rows_ > 0; --blank_rows_) add_row(id, {}, line, {});
    const std::size_t rows = parsed_.rows_of_id[id] + run.rows;
    if (run.kind == Run::Kind::skimmed || rows > limits::points) return false;
    if (has_time_
            ? skipped_.has(id, run.precision)
            : rules_.cutoff && rules_.cutoff->excludes(static_cast<calendar::Stamp>(rows), {}))
      return false;
    parsed_.rows_of_id[id] = rows;
    if (has_time_) coarse_.add(id, run.precision, {&digest.times[run.first], run.rows});
    if (has_time_ && intake_.sees_all()) see(id, run, pending);
    if (states_[id] == State::wanted && run.kind != Run::Kind::past) keep(id, run, pending);
    return true;
  }

  void see(std::size_t id, const Run& run, const Pending& pending) {
    const ColumnDigest& digest = pending.digest;
    for (std::size_t row = run.first; row < run.first + run.rows; ++row) {
      const std::span values(&digest.numbers[row * numeric_.size()], roles_.values.size());
      intake_.see(id,
                  {digest.times[row], digest.zones.empty() ? calendar::Zone{} : digest.zones[row]},
                  pending.first_line + digest.lines[row],
                  std::ranges::any_of(values, [](double value) { return !std::isnan(value); }));
    }
  }

  void keep(std::size_t id, const Run& run, Pending& pending) {
    if (pending.end != run.first) {
      store(pending);
      pending.begin = run.first;
    }
    pending.end = run.first + run.rows;
    if (!has_ids_) return;
    std::vector<std::uint32_t>& ids = parsed_.columns.id_of_row;
    make_room(ids, run.rows);
    if (run.rows == 1) {  // As in a file in order of time, where this is far quicker.
      ids.push_back(static_cast<std::uint32_t>(id));
    } else {
      ids.insert(ids.end(), run.rows, static_cast<std::uint32_t>(id));
    }
    for (std::size_t slot = 0; slot < roles_.values.size(); ++slot) {
      if (is_wanted(id, slot)) continue;
      for (std::size_t row = run.first; row < pending.end; ++row)
        pending.digest.numbers[row * numeric_.size() + slot] = no_value;
    }
  }

  void store(Pending& pending) {
    const ColumnDigest& digest = pending.digest;
    const std::size_t first = std::exchange(pending.begin, pending.end),
                      count = pending.end - first;
    if (count == 0) return;
    if (has_time_) {
      parsed_.add_times(
          std::span(digest.times).subspan(first, count),
          digest.zones.empty() ? digest.zones : std::span(digest.zones).subspan(first, count),
          std::span(digest.lines).subspan(first, count), pending.first_line);
    }
    const std::size_t stride = rules_.slots.size();
    for (std::size_t i = 0; i < stride; ++i) {
      if (!has_ids_ && !is_wanted(0, rules_.slots[i])) continue;
      const double* const numbers = &digest.numbers[first * stride + i];
      const std::span<double> added = grow(*outputs_[rules_.slots[i]], count);
      for (std::size_t row = 0; row < count; ++row) added[row] = numbers[row * stride];
    }
    intake_.merge_now_and_then();
  }

  void take(Cells cells, std::size_t line) {
    if (std::all_of(cells.begin(), cells.end(),
                    [](std::string_view cell) { return cell.empty(); })) {
      if (!has_time_ && !has_ids_ && (blank_is_gap_ || !cells.empty())) ++blank_rows_;
      return;
    }
    const std::size_t id = ids_.find(cells);
    const bool known = id < ids_.size();
    // The rows of a series that is not wanted are counted, but not parsed.
    if (known && has_ids_ && states_[id] == State::unwanted && !intake_.sees_all()) {
      strays_.expect_no_footer();
      ++parsed_.rows_of_id[id];
      return;
    }
    const std::optional<calendar::Time> time =
        has_time_ ? read_time(roles_.time, cells) : std::nullopt;
    if (has_time_ ? !time && skip_undated(cells, line, known) : skip_unnumbered(cells, line, known))
      return;
    strays_.expect_no_footer();
    if (!known) add_id(id, line);
    if (has_time_ && !time) spoil(id, line, time_problem(cells));
    if (time && skipped_.has(id, time->precision)) {
      ++skipped_rows_;
      return;
    }
    if (time) coarse_.add(id, *time);
    if (time && intake_.sees_all()) intake_.see(id, *time, line, has_value(cells));
    for (; blank_rows_ > 0; --blank_rows_) add_row(id, {}, line, time);
    add_row(id, cells, line, time);
    intake_.merge_now_and_then();
  }

  [[nodiscard]] bool has_value(Cells cells) const {
    return std::any_of(roles_.values.begin(), roles_.values.end(), [&](int column) {
      return !settings_.means_missing(cell_at(cells, column));
    });
  }

  void add_id(std::size_t id, std::size_t line) {
    ids_.add();
    const std::size_t count = roles_.values.size();
    State& state = states_.emplace_back(State::unwanted);
    for (std::size_t slot = 0; slot < count; ++slot) {
      is_wanted_.push_back(wanted_(id * count + slot) ? 1 : 0);
      if (is_wanted_.back() != 0) state = State::wanted;
    }
    parsed_.rows_of_id.push_back(0);
    if (id == 0 && state == State::wanted && !settings_.aggregate) reserve_rows();
    if (ids_.is_blank()) spoil(id, line, "the id is empty; fill it in on every row");
  }

  /// `slot` counts the value columns and then the factors, which every wanted id needs.
  [[nodiscard]] bool is_wanted(std::size_t id, std::size_t slot) const {
    return slot >= roles_.values.size() || is_wanted_[id * roles_.values.size() + slot] != 0;
  }

  /// Without this the columns would grow by doubling, which copies them and needs twice the memory.
  void reserve_rows() const {
    constexpr std::size_t most_cells = 50'000'000;
    const std::size_t rows =
        std::min(estimate_rows(table_) * 9 / 8, most_cells / (numeric_.size() + 2));
    grid::Columns& columns = parsed_.columns;
    if (has_ids_) reserve_large(columns.id_of_row, rows);
    if (has_time_) reserve_large(columns.times, rows), reserve_large(columns.row_numbers, rows);
    for (std::size_t slot = 0; slot < numeric_.size(); ++slot) {
      if (has_ids_ || is_wanted(0, slot)) reserve_large(*outputs_[slot], rows);
    }
  }

  /// For a row whose time cannot be read: true if it is not data, such as a total or a footer, and
  /// false if it is data with a bad time.
  bool skip_undated(Cells cells, std::size_t line, bool has_known_id) {
    const std::string_view date = cell_at(cells, roles_.time.main);
    if (strays_.skip_known(cells, date, line)) return true;
    const std::string_view value = cell_at(cells, numeric_[0]);
    const bool has_number =
        roles_.counts_rows ? starts_with_digit(date) : parse_any_number(value).has_value();
    if (!has_ids_) {
      if (has_number && starts_with_digit(date)) return false;
      if (is_missing(date) && is_missing(value) && !roles_.counts_rows) return true;
    } else if (has_known_id || (has_number && !ids_.is_blank())) {
      return false;
    }
    strays_.skip_as_footer(line, time_problem(cells));
    return true;
  }

  /// The same for a file without times, where a row that is not data starts with text.
  bool skip_unnumbered(Cells cells, std::size_t line, bool has_known_id) {
    const std::string_view label = cells[0];
    if (starts_with_digit(label) || is_missing(label) || parse_any_number(label)) return false;
    // In a file with ids, "Total" and "#1" may be the names of series.
    if (has_ids_ && (has_known_id || parse_any_number(cell_at(cells, numeric_[0])))) return false;
    return strays_.skip_known(cells, label, line);
  }

  std::string time_problem(Cells cells) {
    const std::string text = time_text(roles_.time, cells);
    if (text.empty())
      return fmt::format("the time in column {} is empty; fill it in or remove the row",
                         table_.label(roles_.time.main));
    return fmt::format("{} is not a valid time like {} on line {}; correct or remove the row{}",
                       cite(text), cite(time_text(roles_.time, table_.rows.front().views())),
                       table_.rows.front().line, order_advice(cells));
  }

  /// Offers another order of day and month only if it reads the sampled rows too.
  std::string order_advice(Cells cells) {
    TimeColumns other = roles_.time;
    for (const auto order : {calendar::DateOrder::dmy, calendar::DateOrder::mdy}) {
      other.order = order;
      if (!read_time(other, cells)) continue;
      const auto is_read = [&](const Row& row) {
        return read_time(other, row.views()).has_value();
      };
      if (!reads_sample_.contains(order))
        reads_sample_[order] = std::all_of(table_.rows.begin(), table_.rows.end(), is_read);
      if (reads_sample_[order])
        return order == calendar::DateOrder::dmy ? ", or add --date-order dmy"
                                                 : ", or add --date-order mdy";
    }
    return "";
  }

  /// Fails the series of one id, or the whole file if it has no ids.
  void spoil(std::size_t id, std::size_t line, const std::string& problem) {
    if (!has_ids_) refuse(table_.file(), line, problem);
    if (states_[id] != State::wanted) return;
    states_[id] = State::spoiled;
    parsed_.faults.of_id[id] = locate(table_.file(), line, problem);
  }

  void add_row(std::size_t id, Cells cells, std::size_t line,
               const std::optional<calendar::Time>& time) {
    const std::size_t rows = ++parsed_.rows_of_id[id];
    if (rows > limits::points) refuse_length(table_, line);
    if (states_[id] != State::wanted) return;
    const auto& cutoff = parsed_.options.cutoff;
    const bool past_cutoff =
        cutoff && (time ? cutoff->excludes(time->local, time->zone)
                        : cutoff->excludes(static_cast<calendar::Stamp>(rows), {}));
    if (past_cutoff && roles_.factors.empty()) return;
    if (std::ssize(cells) > table_.width()) check_extra_cells(id, cells, line);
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

  double read_value(std::size_t id, std::size_t slot, std::string_view cell, std::size_t line) {
    if (rules_.is_counted(slot)) return settings_.means_missing(cell) ? no_value : 1;
    if (const auto value = values_.read(slot, cell)) return *value;
    if (const auto truth = rules_.may_be_truth(slot) ? read_truth(cell) : std::nullopt)
      return *truth;
    if (!has_ids_ && roles_.values.size() == 1)
      refuse(table_.file(), line, values_.explain(slot, cell));
    std::string& fault = parsed_.faults.of_column[{id, slot}];
    if (fault.empty()) fault = locate(table_.file(), line, values_.explain(slot, cell));
    return no_value;
  }

  /// A number past the last column is most often the rest of one that a comma split.
  void check_extra_cells(std::size_t id, Cells cells, std::size_t line) {
    const auto extra =
        std::find_if(cells.begin() + table_.width(), cells.end(),
                     [](std::string_view cell) { return parse_any_number(cell).has_value(); });
    if (extra == cells.end()) return;
    spoil(id, line,
          fmt::format("the table has {}, but this row goes on with {}; name every column, and put "
                      "cells that hold the separator in quotes",
                      count_of(table_.width(), "column"), cite(*extra)));
  }

  const Table& table_;
  const ColumnRoles& roles_;
  const Settings& settings_;
  const Wanted& wanted_;
  const CoarseRows& skipped_;
  ParsedFile& parsed_;
  RowRules rules_;
  const std::vector<int>& numeric_ = rules_.numeric;
  std::vector<std::vector<double>*> outputs_;  ///< Where the numbers of each go.
  ValueReader values_;
  StrayRows strays_;
  IdIndex ids_;
  Intake intake_;
  CoarseRows coarse_;
  std::size_t skipped_rows_ = 0;
  std::map<calendar::DateOrder, bool> reads_sample_;
  std::vector<State> states_;            ///< For each id.
  std::vector<std::uint8_t> is_wanted_;  ///< For each id and value column.
  bool has_ids_;
  bool has_time_;
  bool blank_is_gap_;
  std::size_t blank_rows_ = 0;  ///< They become gaps if more data follows.
  std::size_t absent_cells_ = 0;
  std::size_t rows_seen_ = 0;  ///< In the present chunk's runs, as are the wanted ones.
  std::size_t rows_wanted_ = 0;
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

ParsedFile parse_column_layout(const Dialect& dialect, const Settings& settings,
                               const Wanted& wanted) {
  const auto table = std::make_shared<const Table>(detect_table(dialect, settings));
  const ColumnRoles roles = choose_columns(*table, settings);
  ParsedFile parsed;
  parsed.notes = table->notes;
  parsed.notes.insert(parsed.notes.end(), roles.time.notes.begin(), roles.time.notes.end());
  grid::Columns& columns = parsed.columns;
  for (std::string& name : distinct_names(*table, roles.values))
    columns.values.push_back({std::move(name)});
  if (roles.counts_rows) columns.values[0].name = "count";
  for (std::string& name : distinct_names(*table, roles.factors))
    columns.factors.push_back({std::move(name)});
  parsed.id_columns = distinct_names(*table, roles.ids);
  columns.times_are_numbers = !roles.time.has_stamps();
  parsed.options.vocabulary = file_vocabulary(table->file());
  // Worked out only when an error needs it, and then once for all series.
  const auto advice = std::make_shared<std::pair<std::mutex, std::string>>();
  parsed.options.vocabulary.id_advice = [table, roles, advice] {
    auto& [mutex, flags] = *advice;
    const std::lock_guard lock(mutex);
    return flags.empty() ? flags = suggest_id_flags(*table, roles) : flags;
  };
  set_time_rules(sampled_times(*table, roles.time), roles.time.order, settings, parsed);
  if (roles.ids.empty()) check_length(*table, roles.values.size());
  ParsedFile unread = parsed;
  const CoarseRows coarse = RowParser(*table, roles, settings, wanted, {}, parsed).run();
  // Which rows are coarse shows only at the end, as the finest often come last.
  if (coarse.has_any()) {
    parsed = std::move(unread);
    RowParser(*table, roles, settings, wanted, coarse, parsed).run();
  }
  if (const auto warning = grid::lookalike_warning(columns.ids, parsed.rows_of_id))
    parsed.notes.push_back(*warning);
  describe_columns(*table, roles, parsed);
  return parsed;
}

}  // namespace emmsp::io
