// The full pass over a file with one series a row and its id first, as the M4 competition ships.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "core/large_pages.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/row_table.hpp"
#include "io/rows/facts.hpp"
#include "io/rows/full_pass.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/length.hpp"
#include "io/rows/row_collector.hpp"
#include "io/rows/row_digest.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

bool is_number(std::string_view cell) { return parse_any_number(cell).has_value(); }

class SeriesParser {
 public:
  SeriesParser(const RowTable& rows, const ReadSettings& settings, const Wanted& wanted,
               ParsedFile& parsed)
      : rows_(rows),
        table_(rows.table),
        settings_(settings),
        wanted_(wanted),
        parsed_(parsed),
        ids_(parsed.columns.ids.parts.emplace_back()),
        reader_(table_, settings, {}),
        strays_(table_),
        collector_(parsed) {}

  [[nodiscard]] RowDigest make_digest() const {
    return {rows_, settings_, collector_.sees_all(), reader_.known_marks()[0]};
  }

  void take(RowDigest& digest, Splitter& splitter, Splitter::Place /*end*/) {
    const std::size_t first_line = splitter.next_line(), first_index = ids_.size();
    for (const RowDigest::ParsedRow& series : digest.series()) {
      const std::size_t line = first_line + series.place.line;
      if (line < table_.first_line || take_parsed(digest, series, line)) continue;
      splitter.go_to(series.place);
      splitter.next();
      take(splitter.cells(), line);
    }
    std::size_t wanted = 0;
    for (std::size_t index = first_index; index < ids_.size(); ++index)
      wanted += wanted_(index) ? 1 : 0;
    digest.reset(reader_.known_marks()[0],
                 !collector_.sees_all() &&
                     skimming_pays(wanted, ids_.size() - first_index, settings_.resources.threads));
  }

  void finish(const Text& text) {
    if (ids_.empty()) refuse(table_.file(), table_.first_line, "there are no rows of data");
    for (const auto& [line, id] : empty_rows_) strays_.skip_as_footer(line, "");
    collector_.finish();
    strays_.add_notes(parsed_.notes);
    parsed_.notes.insert(parsed_.notes.end(), reader_.notes().begin(), reader_.notes().end());
    describe_text(text, table_, reader_.mark(0), parsed_);
  }

 private:
  /// False if the row has to go through take().
  bool take_parsed(const RowDigest& digest, const RowDigest::ParsedRow& series, std::size_t line) {
    if (series.id.empty() || follows_blank_ || (digest.is_skimmed() && wanted_(ids_.size())))
      return false;
    add_series(
        series.id, line, series.count,
        [&](std::size_t i) { return !std::isnan(digest.values(series)[i]); },
        [&] {
          const std::span<const double> values = digest.values(series);
          return add_points(line, values.size(),
                            [&](std::size_t i) { return std::optional(values[i]); });
        });
    return true;
  }

  void take(Cells cells, std::size_t line) {
    cells = without_padding(cells);
    follows_blank_ |= cells.empty() && !ids_.empty();
    if (cells.empty() || (cells.size() == 1 && is_comment(cells[0]))) return;
    if (cells[0] == table_.names[0] && strays_.skip_header(cells, line)) return;
    refuse_other_header(cells, line);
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

  /// The rows below a second header of times would otherwise get the times of the first.
  void refuse_other_header(Cells cells, std::size_t line) const {
    if (rows_.times.size() < 2) return;
    const bool has_corner = cells[0] == table_.names[0];  // Only that tells years from values.
    const auto is_time = [&](int column) {
      const std::string_view cell = cell_at(cells, column);
      return (has_corner || !is_number(cell)) && calendar::parse_time(cell, rows_.order);
    };
    if (!is_time(rows_.columns[0]) || !is_time(rows_.columns[1])) return;
    refuse(table_.file(), line,
           "a second table starts here, with other times; put its columns beside those of the "
           "first, or move it to a file of its own");
  }

  void add_series(Cells cells, std::size_t line) {
    // An empty cell is a gap, also at the end where zeros would otherwise follow.
    pick_values(rows_, cells, collector_.sees_all(), values_);
    if (values_.size() > cells.size())
      check_implied_points(absent_cells_ += values_.size() - cells.size(), table_.file());
    add_series(
        cells[0], line, values_.size(),
        [&](std::size_t i) { return !settings_.means_missing(values_[i]); },
        [&]() -> Message {
          if (has_values_past_times(rows_, cells))
            return "the row has more values than the header has times; name every column";
          return add_points(line, values_.size(),
                            [&](std::size_t i) { return reader_.read(0, values_[i]); });
        });
  }

  /// `add_values` gives what is wrong with the row's `count` values, or nothing.
  template <class HasValue, class AddValues>
  void add_series(std::string_view name, std::size_t line, std::size_t count,
                  const HasValue& has_value, const AddValues& add_values) {
    const std::size_t index = ids_.size();
    const std::string& id =
        ids_.emplace_back(name.empty() ? fmt::format("line {}", line) : std::string(name));
    parsed_.rows_of_id.push_back(count);
    const std::size_t earlier = line_of_id_.emplace(id, line).first->second;
    for (std::size_t i = 0; i < rows_.times.size() && collector_.sees_all(); ++i)
      collector_.see(index, rows_.times[i], line, has_value(i));
    if (!wanted_(index)) return;
    if (index == 0 && !parsed_.options.aggregate) reserve_points();
    const Message problem = earlier != line ? Message(
                                                  "{} has the id {} too; give each row its own, or "
                                                  "name all the columns of labels with {--id}",
                                                  table_.file().describe(earlier), cite(id))
                                            : add_values();
    grid::Columns& columns = parsed_.columns;
    columns.id_of_row.resize(columns.values[0].rows.size(), static_cast<std::uint32_t>(index));
    if (!problem.empty()) {
      parsed_.faults.of_id[index] =
          locate(table_.file(), {line, std::exchange(bad_column_, -1)}, problem);
    }
    collector_.merge_now_and_then();
  }

  /// Without this the columns would grow by doubling, which copies them and needs twice the memory.
  void reserve_points() {
    constexpr std::size_t most_points = 20'000'000;
    const std::size_t points =
        std::min(estimate_rows(table_) * table_.width() * 9 / 8, most_points);
    grid::Columns& columns = parsed_.columns;
    reserve_large(columns.id_of_row, points);
    reserve_large(columns.values[0].rows, points);
    if (!rows_.times.empty())
      reserve_large(columns.times, points), reserve_large(columns.row_numbers, points);
  }

  /// Adds a row's times and values. Gives what is wrong with it, or nothing.
  template <class Read>
  Message add_points(std::size_t line, std::size_t count, const Read& read) {
    const auto has_offset = [](calendar::Zone zone) {
      return zone.kind != calendar::Zone::Notation::none;
    };
    const std::vector<calendar::ParsedTime>& times = rows_.times;
    const std::optional<grid::Cutoff>& cutoff = parsed_.options.cutoff;
    std::optional<bool> first_has_offset;
    for (std::size_t i = 0; i < count; ++i) {
      calendar::ParsedTime time =
          times.empty()
              ? calendar::ParsedTime{.local = static_cast<calendar::Stamp>(i + 1), .zone = {}}
              : times[i];
      settings_.localize(time);
      if (cutoff && cutoff->excludes(time.local, time.zone)) continue;
      const std::optional<double> value = read(i);
      if (!value) {
        bad_column_ = i < rows_.columns.size() ? rows_.columns[i] : -1;
        return reader_.explain(0, values_[i]);
      }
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
  const ReadSettings& settings_;
  const Wanted& wanted_;
  ParsedFile& parsed_;
  std::vector<std::string>& ids_;
  ValueReader reader_;
  StrayRows strays_;
  RowCollector collector_;
  std::unordered_map<std::string, std::size_t> line_of_id_;
  std::vector<std::string_view> values_;  ///< The present row's.
  int bad_column_ = -1;
  bool follows_blank_ = false;
  std::vector<std::pair<std::size_t, std::string>> empty_rows_;  ///< Lines and ids.
  std::size_t absent_cells_ = 0;
};

}  // namespace

ParsedFile parse_row_layout(const Dialect& dialect, const ReadSettings& settings,
                            const Wanted& wanted) {
  const RowTable rows = detect_row_table(dialect, settings);
  ParsedFile parsed;
  parsed.notes = rows.table.notes;
  parsed.columns.values.emplace_back();
  parsed.options.vocabulary = file_vocabulary(rows.table.file());
  parsed.options.vocabulary.id_advice = [] { return "a row for each to the file"; };
  if (rows.times.empty() && settings.aggregate)
    refuse(rows.table.file(), 0, "{--agg} needs times, and the header has none; leave it out");
  set_time_rules(rows.times, rows.order, settings, parsed);
  SeriesParser parser(rows, settings, wanted, parsed);
  run_full_pass(rows.table, settings.resources, parser, parsed.columns);
  parsed.facts.push_back({"layout", "rows"});
  parsed.facts.push_back(
      {"date format",
       rows.times.empty() ? "none" : "in the header, as in " + rows.table.names[rows.columns[0]]});
  return parsed;
}

}  // namespace emmsp::io
