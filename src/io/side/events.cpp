#include "io/side/events.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/date_order.hpp"
#include "io/detect/dialect.hpp"
#include "io/detect/time_reader.hpp"
#include "io/formats/input.hpp"

namespace emmsp::io {
namespace {

[[noreturn]] void refuse_dateless(const std::string& file, std::size_t line) {
  refuse(file, line,
         "no column holds dates; write a row such as 2024-11-29,Black Friday for each event");
}

/// Lines such as "May 1, 2024" are whole dates, although they hold what could be separators.
Dialect dialect_of_events(ByteSource& source, const ReadSettings& settings) {
  constexpr std::size_t sampled_lines = 400;
  Dialect unsplit{&source, settings.options.encoding, no_separator};
  const std::vector<Row> lines = take_sample(unsplit, settings, sampled_lines).rows;
  const auto is_date = [](const Row& line) { return line.kind(0) == CellKind::time; };
  const auto has_more = [](const Row& line) {
    return line.kind(0) == CellKind::text && starts_with_digit(line.cell(0)) &&
           line.cell(0).find_first_of(",;|\t ") != std::string_view::npos;
  };
  if (std::ranges::any_of(lines, is_date) && std::ranges::none_of(lines, has_more)) return unsplit;
  Dialect dialect = detect_dialect(source, settings);
  if (dialect.separator != no_separator) return dialect;
  // A series' rows are all as wide, but here only a few may have a name.
  const auto named = std::ranges::find_if(lines, has_more);
  if (named == lines.end()) return dialect;
  const std::size_t mark = named->cell(0).find_first_of(",;|\t");
  dialect.separator = mark == std::string_view::npos ? ' ' : named->cell(0)[mark];
  return dialect;
}

/// detect_table() finds a series' rows by their numbers, and could take a lone date for metadata.
/// Here the first date starts the table, and the row above it is the header.
Table table_of_events(const Dialect& dialect, const ReadSettings& settings) {
  constexpr std::size_t sampled_rows = 2000;
  Sample sample = take_sample(dialect, settings, sampled_rows);
  std::vector<Row>& rows = sample.rows;
  std::erase_if(rows, [](const Row& row) { return row.width() == 0 || is_comment(row.cell(0)); });
  const bool has_text_dates =
      std::ranges::any_of(rows, [](const Row& row) { return row.has(CellKind::time); });
  const CellKind key = has_text_dates ? CellKind::time : CellKind::number;
  const auto is_dated = [&](const Row& row) { return row.has(key); };
  auto first = std::ranges::find_if(rows, is_dated);
  if (first == rows.end()) refuse_dateless(dialect.file(), rows.empty() ? 0 : rows[0].line);

  Table table;
  table.dialect = dialect;
  table.is_sampled_whole = sample.is_whole_file;
  std::ranges::copy_if(rows, std::back_inserter(table.rows), is_dated);
  table.kinds = usual_kinds(table.rows);
  // A row with digits above the dates is an event with a mistyped date, unless it is a title.
  const auto dates = static_cast<int>(std::ranges::find(first->kinds, key) - first->kinds.begin());
  const auto is_title = [&](const Row& row) { return row.width() == 1 && table.width() > 1; };
  while (first != rows.begin() && has_digit(first[-1].cell(dates)) && !is_title(first[-1])) --first;
  table.first_line = first->line;
  if (first != rows.begin()) {
    table.header_line = first[-1].line;
    table.names = first[-1].cells;
    if (dialect.separator != ' ' && first[-1].width() > 1)
      table.kinds.resize(std::max(first[-1].width(), dates + 1), CellKind::missing);
  }
  table.names.resize(table.kinds.size());
  return table;
}

TimeColumns dates_of_events(const Table& table, const ReadSettings& settings) {
  std::vector<int> columns(table.width());
  std::iota(columns.begin(), columns.end(), 0);
  TimeColumns time = detect_time_columns(table, columns, false);
  // Dates in bare digits would pass for a series' values, but this table has none.
  if (!time.has_stamps() && table.kinds[0] == CellKind::number)
    time = detect_time_columns(table, std::span(columns).first(1), true);
  if (!time.has_stamps()) refuse_dateless(table.file(), table.first_line);
  if (time.coding == TimeColumns::Coding::text)
    time.order = settings.date_order ? *settings.date_order : decide_date_order(table, time);
  return time;
}

/// By its heading, else the first column of text, else the first left. It may lie past the table.
int column_of_names(const Table& table, const TimeColumns& time) {
  const std::vector<int> used = time.used();
  const auto rank = [&](int column) {
    if (std::ranges::count(used, column) > 0 || table.kinds[column] == CellKind::time) return 0;
    const std::string heading = plain_name(table.names[column]);
    if (is_one_of(heading, "name holiday event holiday_name event_name")) return 4;
    if (table.kinds[column] != CellKind::text) return 1;
    return is_one_of(heading, "day weekday day_of_week") ? 2 : 3;
  };
  int best = 0;
  for (int column = 1; column < table.width(); ++column) {
    if (rank(column) > rank(best)) best = column;
  }
  return rank(best) > 0 ? best : table.width();
}

/// A name in the last column runs to the end of the line, so its commas need no quotes.
std::string name_of_event(const Table& table, int column, Cells cells) {
  const bool spaced = table.dialect.separator == ' ';
  std::string name(cell_at(cells, column));
  if (!spaced && column + 1 < table.width()) return name;
  for (int rest = column + 1; rest < std::ssize(cells) && !cells[rest].empty(); ++rest)
    name.append(spaced ? " " : ", ").append(cells[rest]);
  return name;
}

}  // namespace

EventList read_events(const std::string& path, const ReadOptions& options) {
  ReadOptions heeded;
  heeded.date_order = options.date_order;
  heeded.encoding = options.encoding;
  heeded.sheet = options.sheet;
  const ReadSettings settings(heeded);
  const InputTable input(path, settings, InputTable::Use::side);
  const Table table = table_of_events(
      input.is_text() ? dialect_of_events(input.source(), settings) : input.dialect(settings),
      settings);
  const TimeColumns dates = dates_of_events(table, settings);
  const int names = column_of_names(table, dates);

  EventList list;
  Records records(table.dialect, table.first_line);
  while (records.next()) {
    const Cells cells = records.cells();
    if (std::ranges::all_of(cells, &std::string_view::empty)) continue;
    const std::optional<calendar::ParsedTime> time = read_time(dates, cells);
    if (!time && is_comment(cells[0])) continue;
    if (!time || time->precision < calendar::ParsedTime::Precision::day) {
      refuse(table.file(), records.line(),
             Message("{} is not a valid day such as 2024-11-29; correct or remove the row",
                     cite(time_text(dates, cells))));
    }
    std::string name = name_of_event(table, names, cells);
    if (is_one_of(lowercase(name), "0 0.0 false no")) {
      refuse(table.file(), records.line(),
             Message("every row is an event, but this one says {}; list only the events' days",
                     cite(name)));
    }
    const std::chrono::days day{calendar::floor_div(time->local, calendar::one_day)};
    list.events.push_back({std::chrono::local_days{day}, std::move(name)});
  }

  std::vector<Message> notes = dates.notes;
  if (std::ranges::count(table.kinds, CellKind::time) > 1) {
    notes.emplace_back("only the dates in column {} count; give each day of a longer event a row",
                       table.label(dates.main));
  }
  for (const Message& note : notes) list.notes.push_back(locate(table.file(), 0, note));
  return list;
}

}  // namespace emmsp::io
