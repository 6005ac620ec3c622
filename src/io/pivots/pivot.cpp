#include "io/pivots/pivot.hpp"

#include <algorithm>

#include "io/base/message.hpp"
#include "io/pivots/header.hpp"
#include "io/pivots/writers.hpp"
#include "io/rows/layouts.hpp"

namespace emmsp::io {
namespace {

ParsedFile parse_columns(const PlainTable& plain, const ReadSettings& given, const Wanted& wanted) {
  ReadOptions options = given.options;
  const auto add_id = [&](const std::string& id) {
    options.id += (options.id.empty() ? "" : ",") + id;
  };
  const std::size_t ids = plain.id_columns.size();
  if (plain.shape == PlainTable::Shape::cells) {
    options.layout.clear();
    if (ids > 0 || options.id != "none") options.id.clear();
    for (std::size_t column = 1; column <= ids; ++column) add_id(std::to_string(column));
    options.time = std::to_string(ids + 1);
    options.values = {std::to_string(ids + 2)};
    if (plain.fills_zeros) options.fill = "zero";
  } else if (options.id != "none") {
    std::ranges::for_each(plain.id_columns, add_id);
  }
  ReadSettings settings(options, given.resources);
  settings.time_zone = given.time_zone;
  return parse_column_layout(plain.dialect, settings, wanted);
}

void split_ids(const std::vector<std::string>& id_columns, ParsedFile& parsed) {
  parsed.id_columns = id_columns;
  parsed.facts.push_back({"id column", list_of(id_columns)});
  std::vector<std::vector<std::string>>& parts = parsed.columns.ids.parts;
  const std::vector<std::string> joined = std::move(parts[0]);
  parts.assign(id_columns.size(), {});
  for (std::string_view id : joined) {
    for (std::vector<std::string>& part : parts) {
      part.emplace_back(id.substr(0, id.find(id_joint)));
      id.remove_prefix(std::min(part.back().size() + 1, id.size()));
    }
  }
}

/// Read by columns, each period would become a series, and the names of the rows its times.
void refuse_times_across(const PivotFrame& frame, const ReadSettings& settings) {
  const ReadOptions& options = settings.options;
  const Table& table = frame.table;
  if (settings.series_in_rows || settings.side != SideFile::none || options.layout == "months" ||
      !options.time.empty() || (!options.values.empty() && !options.takes_all_values()) ||
      std::ranges::any_of(table.names, value_name_rank) ||
      std::ranges::count(table.kinds, CellKind::time) > 0)
    return;
  PivotAxis rows = frame.sampled_rows();
  frame.classify(rows, {});
  const auto is_text = [&](int column) { return table.kinds[column] == CellKind::text; };
  if (rows.is_dated() || rows.has(LabelKind::clock) || frame.labels.empty() ||
      !std::ranges::all_of(frame.labels, is_text))
    return;
  refuse(table.file(), table.header_line,
         "the times run across the header; add {--layout rows} if each row is a series");
}

}  // namespace

ParsedFile PlainTable::parse(const ReadSettings& settings, const Wanted& wanted) const {
  ParsedFile parsed = shape == Shape::rows ? parse_row_layout(dialect, settings, wanted)
                                           : parse_columns(*this, settings, wanted);
  parsed.notes.insert(parsed.notes.begin(), notes.begin(), notes.end());
  for (Fact& fact : parsed.facts) {
    if (fact.key == "encoding") fact.value = encoding;
  }
  parsed.facts.push_back({"pivot", "yes"});
  if (shape == Shape::rows && !id_columns.empty()) split_ids(id_columns, parsed);
  return parsed;
}

std::optional<PlainTable> flatten_pivot(const Dialect& dialect, const ReadSettings& settings,
                                        bool is_suspected) {
  constexpr std::size_t sampled_rows = 200;
  std::vector<Row> rows = take_sample(dialect, settings, sampled_rows).rows;
  std::erase_if(rows, [](const Row& row) { return row.width() == 0; });
  std::optional<PivotFrame> timed = find_timed_header(dialect, settings, rows);
  // Between spaces an empty cell cannot be seen, and the labels down a pivot have many.
  if (dialect.separator != ' ' && dialect.separator != no_separator &&
      settings.options.time != "none") {
    if (auto crossed = timed ? flatten_crossed(*timed, settings) : std::nullopt) return crossed;
    if (!settings.series_in_rows && settings.options.layout != "months") {
      if (auto plain = flatten_down(dialect, settings, rows)) return plain;
    }
  }
  if (timed) refuse_times_across(*timed, settings);
  if (settings.side != SideFile::none ? !timed : !settings.series_in_rows) return std::nullopt;
  return flatten_across(dialect, settings, std::move(timed), is_suspected);
}

}  // namespace emmsp::io
