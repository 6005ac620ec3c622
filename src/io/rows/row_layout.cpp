// The full pass over a file with one series a row and its id first, as the M4 competition ships.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "core/words.hpp"
#include "io/detect/date_order.hpp"
#include "io/facts.hpp"
#include "io/message.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/length.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"

namespace emmsp::io {
namespace {

constexpr std::size_t sampled_series = 200;

int count_kind(const Row& row, Kind kind) {
  return static_cast<int>(std::count(row.kinds.begin() + 1, row.kinds.end(), kind));
}

/// Whether a first row of numbers is really a header, such as "id,2020,2021" or "id,1,2,3".
bool numbers_the_columns(const Row& row) {
  const std::string name = plain_name(row.cell(0));
  const bool labels_ids =
      name.empty() ||
      is_one_of(name, "id unique_id name series item sku product country region year date");
  const auto first =
      std::find(row.kinds.begin() + 1, row.kinds.end(), Kind::number) - row.kinds.begin();
  if (row.width() - first < 2 || row.cells[first].size() > 4 ||
      !starts_with_digit(row.cells[first]))
    return false;
  int expected = std::stoi(row.cells[first]);
  return (labels_ids || row.kind(1) == Kind::text) &&
         std::all_of(row.cells.begin() + first, row.cells.begin() + row.width(),
                     [&](const std::string& cell) { return cell == std::to_string(expected++); });
}

Table detect_row_table(const Dialect& dialect, const Settings& settings) {
  Sample sample = take_sample(dialect, settings, sampled_series);
  auto first = std::find_if(sample.rows.begin(), sample.rows.end(), [](const Row& row) {
    return count_kind(row, Kind::number) > 0 && !is_comment(row.cell(0));
  });
  if (first != sample.rows.end() && numbers_the_columns(*first)) ++first;
  if (first == sample.rows.end()) {
    refuse(dialect.file(), 0,
           "no row holds an id and then numbers, as --layout rows needs; leave that out, or add "
           "--sep CHARACTER");
  }
  // Series with no values at all may come before the first that has some.
  const auto is_header = [](const Row& row) {
    return count_kind(row, Kind::missing) + 1 < std::ssize(row.kinds);
  };
  const auto header =
      std::find_if(std::make_reverse_iterator(first), sample.rows.rend(), is_header);
  Table table;
  table.dialect = dialect;
  table.is_sampled_whole = sample.is_whole_file;
  if (header != sample.rows.rend()) {
    table.header_line = header->line;
    table.names = header->cells;
    first = header.base();
  }
  table.first_line = first->line;
  table.rows.assign(std::make_move_iterator(first), std::make_move_iterator(sample.rows.end()));
  table.kinds = usual_kinds(table.rows);
  table.names.resize(std::max(table.kinds.size(), table.names.size()));
  table.kinds.resize(table.names.size());
  return table;
}

/// Text between the id and the values, such as a country's code, is passed over.
int first_value_column(const Table& table) {
  int column = 1;
  while (column + 1 < table.width() && table.kinds[column] == Kind::text &&
         table.header_line != 0 && table.rows.size() > 1)
    ++column;
  return column;
}

/// The times that the header gives the columns, if it gives all of them one.
std::vector<calendar::Time> header_times(const Table& table, int first, const Settings& settings,
                                         calendar::DateOrder& order) {
  int end = table.width();
  while (end > first && table.names[end - 1].empty()) --end;
  DateOrderVote vote;
  for (int column = first; column < end; ++column)
    vote.add(table.names[column], "", table.header_line);
  if (settings.date_order || vote.matters())
    order = settings.date_order ? *settings.date_order : vote.decide(table.file());
  std::vector<calendar::Time> times;
  for (int column = first; column < end; ++column) {
    const auto time = calendar::parse_time(table.names[column], order);
    if (!time) return {};
    times.push_back(*time);
  }
  return times;
}

/// Without this the columns would grow by doubling, which copies them and needs twice the memory.
void reserve_points(const Table& table, bool has_times, grid::Columns& columns) {
  constexpr std::size_t most_points = 20'000'000;
  const std::size_t points = std::min(estimate_rows(table) * table.width() * 9 / 8, most_points);
  columns.id_of_row.reserve(points);
  columns.values[0].rows.reserve(points);
  if (has_times) columns.times.reserve(points), columns.row_numbers.reserve(points);
}

/// Adds a row's times and values. Gives what is wrong with it, or nothing.
std::string read_series_row(Cells cells, std::span<const calendar::Time> times, std::size_t line,
                            ValueReader& reader, ParsedFile& parsed) {
  if (!times.empty() && cells.size() > times.size())
    return "the row has more values than the header has times; name every column";
  const auto has_offset = [](calendar::Zone zone) {
    return zone.kind != calendar::Zone::Kind::none;
  };
  const std::optional<grid::Cutoff>& cutoff = parsed.options.cutoff;
  std::optional<bool> first_has_offset;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const calendar::Time time =
        times.empty() ? calendar::Time{.local = static_cast<calendar::Stamp>(i + 1), .zone = {}}
                      : times[i];
    if (cutoff && cutoff->excludes(time.local, time.zone)) continue;
    const auto value = reader.read(0, cells[i]);
    if (!value) return reader.explain(0, cells[i]);
    if (!times.empty()) {
      if (!first_has_offset) first_has_offset = has_offset(time.zone);
      if (first_has_offset != has_offset(time.zone))
        return "only some times in the header have an offset from UTC; write all alike";
      parsed.add_time(time, line);
    }
    parsed.columns.values[0].rows.push_back(*value);
  }
  return {};
}

}  // namespace

ParsedFile parse_row_layout(const Dialect& dialect, const Settings& settings,
                            const Wanted& wanted) {
  const Table table = detect_row_table(dialect, settings);
  const int first = first_value_column(table);
  calendar::DateOrder order = calendar::DateOrder::dmy;
  const std::vector<calendar::Time> times = header_times(table, first, settings, order);
  ParsedFile parsed;
  grid::Columns& columns = parsed.columns;
  columns.values.emplace_back();
  std::vector<std::string>& ids = columns.ids.parts.emplace_back();
  parsed.options.vocabulary = file_vocabulary(table.file());
  parsed.options.vocabulary.id_advice = [] { return "--id COLUMN without --layout rows"; };
  set_time_rules(times, order, settings, parsed);

  ValueReader reader(table, settings, {});
  std::unordered_map<std::string, std::size_t> line_of_id;
  Records records(dialect, table.first_line);
  while (records.next()) {
    Cells cells = records.cells();
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.empty() || (cells.size() == 1 && is_comment(cells[0]))) continue;
    const std::size_t index = ids.size();
    const std::string& id = ids.emplace_back(
        cells[0].empty() ? fmt::format("line {}", records.line()) : std::string(cells[0]));
    cells = cells.subspan(std::min<std::size_t>(first, cells.size()));
    parsed.rows_of_id.push_back(cells.size());
    const std::size_t earlier = line_of_id.emplace(id, records.line()).first->second;
    if (!wanted(index)) continue;
    if (index == 0) reserve_points(table, !times.empty(), columns);
    const std::string problem =
        earlier != records.line()
            ? fmt::format("line {} has the id {} too; give each row its own", earlier, cite(id))
            : read_series_row(cells, times, records.line(), reader, parsed);
    columns.id_of_row.resize(columns.values[0].rows.size(), static_cast<std::uint32_t>(index));
    if (!problem.empty())
      parsed.faults.of_id[index] = locate(table.file(), records.line(), problem);
  }
  if (ids.empty()) refuse(table.file(), table.first_line, "there are no rows of data");
  parsed.notes.insert(parsed.notes.end(), reader.notes().begin(), reader.notes().end());
  describe_text(records.text(), table, reader.mark(0), parsed);
  parsed.facts.push_back({"layout", "rows"});
  parsed.facts.push_back(
      {"date format", times.empty() ? "none" : "in the header, as in " + table.names[first]});
  return parsed;
}

}  // namespace emmsp::io
