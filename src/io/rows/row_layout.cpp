// The full pass over a file with one series a row and its id first, as the M4 competition ships.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/words.hpp"
#include "io/detect/row_table.hpp"
#include "io/facts.hpp"
#include "io/message.hpp"
#include "io/rows/intake.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/length.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

bool is_number(std::string_view cell) { return parse_any_number(cell).has_value(); }

/// "12.5 p" and ": c" without their letters.
std::string_view without_flags(std::string_view cell) {
  const std::size_t space = cell.rfind(' ');
  return space != std::string_view::npos && !has_digit(cell.substr(space)) ? cell.substr(0, space)
                                                                           : cell;
}

class SeriesParser {
 public:
  SeriesParser(const RowTable& rows, const Settings& settings, const Wanted& wanted,
               ParsedFile& parsed)
      : rows_(rows),
        table_(rows.table),
        settings_(settings),
        wanted_(wanted),
        parsed_(parsed),
        ids_(parsed.columns.ids.parts.emplace_back()),
        reader_(table_, settings, {}),
        strays_(table_),
        intake_(parsed) {}

  void run() {
    Records records(table_.dialect, table_.first_line);
    while (records.next()) take(records.cells(), records.line());
    if (ids_.empty()) refuse(table_.file(), table_.first_line, "there are no rows of data");
    for (const auto& [line, id] : empty_rows_) strays_.skip_as_footer(line, "");
    intake_.finish();
    strays_.add_notes(parsed_.notes);
    parsed_.notes.insert(parsed_.notes.end(), reader_.notes().begin(), reader_.notes().end());
    describe_text(records.text(), table_, reader_.mark(0), parsed_);
  }

 private:
  void take(Cells cells, std::size_t line) {
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    follows_blank_ |= cells.empty() && !ids_.empty();
    if (cells.empty() || (cells.size() == 1 && is_comment(cells[0]))) return;
    if (cells[0] == table_.names[0] && strays_.skip_header(cells, line)) return;
    // Rows without numbers below a blank line are a legend, unless more series follow.
    if (follows_blank_ && std::none_of(cells.begin() + 1, cells.end(), is_number)) {
      empty_rows_.emplace_back(line, cells[0]);
      return;
    }
    for (const auto& [its_line, id] : empty_rows_)
      add_series(std::vector<std::string_view>{id}, its_line);
    empty_rows_.clear();
    follows_blank_ = false;
    add_series(cells, line);
  }

  void add_series(Cells cells, std::size_t line) {
    const std::size_t index = ids_.size();
    const std::string& id =
        ids_.emplace_back(cells[0].empty() ? fmt::format("line {}", line) : std::string(cells[0]));
    pick_values(cells);
    parsed_.rows_of_id.push_back(values_.size());
    const std::size_t earlier = line_of_id_.emplace(id, line).first->second;
    for (std::size_t i = 0; i < rows_.times.size() && intake_.sees_all(); ++i)
      intake_.see(index, rows_.times[i], line, !settings_.means_missing(values_[i]));
    if (!wanted_(index)) return;
    if (index == 0 && !parsed_.options.aggregate) reserve_points();
    const std::string problem =
        earlier != line
            ? fmt::format("line {} has the id {} too; give each row its own", earlier, cite(id))
        : has_values_past_times(cells)
            ? "the row has more values than the header has times; name every column"
            : read_values(line);
    grid::Columns& columns = parsed_.columns;
    columns.id_of_row.resize(columns.values[0].rows.size(), static_cast<std::uint32_t>(index));
    if (!problem.empty()) parsed_.faults.of_id[index] = locate(table_.file(), line, problem);
    intake_.merge_now_and_then();
  }

  /// Fills `values_`. Without times, a row may be longer than any in the sample.
  void pick_values(Cells cells) {
    values_.clear();
    for (const int column : rows_.columns) {
      // An empty cell is a gap, also at the end where zeros would otherwise follow.
      if (column >= std::ssize(cells) && (rows_.times.empty() || !intake_.sees_all())) break;
      const std::string_view cell = cell_at(cells, column);
      values_.push_back(rows_.has_flags_in_cells ? without_flags(cell) : cell);
    }
    if (rows_.times.empty() && std::ssize(cells) > table_.width())
      values_.insert(values_.end(), cells.begin() + table_.width(), cells.end());
    if (values_.size() > cells.size())
      check_implied_points(absent_cells_ += values_.size() - cells.size(), table_.file());
  }

  [[nodiscard]] bool has_values_past_times(Cells cells) const {
    if (rows_.times.empty()) return false;
    for (int column = rows_.columns.front(); column < std::ssize(cells); ++column) {
      if ((column >= table_.width() || table_.names[column].empty()) && is_number(cells[column]))
        return true;
    }
    return false;
  }

  /// Without this the columns would grow by doubling, which copies them and needs twice the memory.
  void reserve_points() {
    constexpr std::size_t most_points = 20'000'000;
    const std::size_t points =
        std::min(estimate_rows(table_) * table_.width() * 9 / 8, most_points);
    grid::Columns& columns = parsed_.columns;
    columns.id_of_row.reserve(points);
    columns.values[0].rows.reserve(points);
    if (!rows_.times.empty()) columns.times.reserve(points), columns.row_numbers.reserve(points);
  }

  /// Adds a row's times and values. Gives what is wrong with it, or nothing.
  std::string read_values(std::size_t line) {
    const auto has_offset = [](calendar::Zone zone) {
      return zone.kind != calendar::Zone::Kind::none;
    };
    const std::vector<calendar::Time>& times = rows_.times;
    const std::optional<grid::Cutoff>& cutoff = parsed_.options.cutoff;
    std::optional<bool> first_has_offset;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const calendar::Time time =
          times.empty() ? calendar::Time{.local = static_cast<calendar::Stamp>(i + 1), .zone = {}}
                        : times[i];
      if (cutoff && cutoff->excludes(time.local, time.zone)) continue;
      const auto value = reader_.read(0, values_[i]);
      if (!value) return reader_.explain(0, values_[i]);
      if (!times.empty()) {
        if (!first_has_offset) first_has_offset = has_offset(time.zone);
        if (first_has_offset != has_offset(time.zone))
          return "only some times in the header have an offset from UTC; write all alike";
        parsed_.add_time(time, line);
      }
      parsed_.columns.values[0].rows.push_back(*value);
    }
    return {};
  }

  const RowTable& rows_;
  const Table& table_;
  const Settings& settings_;
  const Wanted& wanted_;
  ParsedFile& parsed_;
  std::vector<std::string>& ids_;
  ValueReader reader_;
  StrayRows strays_;
  Intake intake_;
  std::unordered_map<std::string, std::size_t> line_of_id_;
  std::vector<std::string_view> values_;  ///< The present row's.
  bool follows_blank_ = false;
  std::vector<std::pair<std::size_t, std::string>> empty_rows_;  ///< Lines and ids.
  std::size_t absent_cells_ = 0;
};

}  // namespace

ParsedFile parse_row_layout(const Dialect& dialect, const Settings& settings,
                            const Wanted& wanted) {
  const RowTable rows = detect_row_table(dialect, settings);
  ParsedFile parsed;
  parsed.notes = rows.table.notes;
  parsed.columns.values.emplace_back();
  parsed.options.vocabulary = file_vocabulary(rows.table.file());
  parsed.options.vocabulary.id_advice = [] { return "a row for each to the file"; };
  if (rows.times.empty() && settings.aggregate)
    refuse(rows.table.file(), 0, "--agg needs times, and the header has none; leave it out");
  set_time_rules(rows.times, rows.order, settings, parsed);
  SeriesParser(rows, settings, wanted, parsed).run();
  parsed.facts.push_back({"layout", "rows"});
  parsed.facts.push_back(
      {"date format",
       rows.times.empty() ? "none" : "in the header, as in " + rows.table.names[rows.columns[0]]});
  return parsed;
}

}  // namespace emmsp::io
