#include "io/side/events.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/date_order.hpp"
#include "io/detect/dialect.hpp"
#include "io/detect/month_table.hpp"
#include "io/detect/time_reader.hpp"
#include "io/detect/totals.hpp"
#include "io/formats/input.hpp"

namespace emmsp::io {
namespace {

[[noreturn]] void refuse_dateless(const Origin& file, std::size_t line) {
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
  // A row with digits above the dates is an event with a mistyped date, unless it is a title or a
  // header of years.
  const auto dates = static_cast<int>(std::ranges::find(first->kinds, key) - first->kinds.begin());
  const auto is_title = [&](const Row& row) { return row.width() == 1 && table.width() > 1; };
  while (first != rows.begin() && has_digit(first[-1].cell(dates)) && !is_title(first[-1]) &&
         !(has_text_dates && read_year(first[-1].cell(dates))))
    --first;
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
    // Named by their years, events would never come twice.
    const auto has_year = [&](const Row& row) {
      return read_year(row.cell(column)) && row.kind(column) == CellKind::number;
    };
    if (std::ranges::all_of(table.rows, has_year)) return 0;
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

std::chrono::local_days day_of(const Table& table, const TimeColumns& dates, Cells cells,
                               std::size_t line) {
  const std::optional<calendar::ParsedTime> time = read_time(dates, cells);
  if (!time || time->precision < calendar::ParsedTime::Precision::day) {
    refuse(table.file(), {line, dates.main},
           Message("{} is not a valid day such as 2024-11-29; correct or remove the row",
                   cite(time_text(dates, cells))));
  }
  return std::chrono::local_days{
      std::chrono::days{calendar::floor_div(time->local, calendar::one_day)}};
}

bool says_no(std::string_view cell) { return is_one_of(lowercase(cell), "0 0.0 false no"); }

/// The columns of dates as text. They share one order of day and month.
std::vector<TimeColumns> all_dates(const Table& table, const ReadSettings& settings) {
  DateOrderVote vote;
  std::vector<TimeColumns> all;
  for (int column = 0; column < table.width(); ++column) {
    if (table.kinds[column] != CellKind::time) continue;
    all.emplace_back().main = column;
    for (const Row& row : table.rows) vote.add(row.cell(column), "", row.line);
  }
  const calendar::DateOrder order = settings.date_order ? *settings.date_order
                                    : vote.matters()    ? vote.decide(table.file())
                                                        : calendar::DateOrder::dmy;
  for (TimeColumns& dates : all) dates.coding = TimeColumns::Coding::text, dates.order = order;
  return all;
}

/// For a calendar with the days along its header, a row for each event, and a mark where it is on.
std::vector<Message> read_marks(const Table& table, const ReadSettings& settings,
                                std::vector<Event>& events) {
  const std::vector<TimeColumns> days = all_dates(table, settings);
  const std::vector<std::string_view> header = table.rows[0].views();
  for (Records records(table.dialect, table.rows[0].line + 1); records.next();) {
    for (const TimeColumns& day : days) {
      const std::string_view mark = cell_at(records.cells(), day.main);
      if (settings.means_missing(mark) || says_no(mark) || may_name_total(records.cells()[0]))
        continue;
      events.push_back({day_of(table, day, header, table.rows[0].line),
                        std::string(days[0].main > 0 ? records.cells()[0] : "")});
    }
  }
  if (events.empty())
    refuse(table.file(), table.first_line,
           "no event is marked below these dates; write a row such as 2024-11-29,Black Friday for "
           "each event");
  return {};
}

/// Whether a table's dates lie in a grid of events by years, either way round.
bool is_grid_of_years(const Table& table, const std::vector<TimeColumns>& dates) {
  const auto is_under_year = [&](const TimeColumns& one) {
    return read_year(table.names[one.main]).has_value();
  };
  const auto starts_with_year = [](const Row& row) {
    return row.kind(0) == CellKind::number && read_year(row.cell(0));
  };
  return std::ranges::all_of(dates, is_under_year) ||
         (std::ranges::count(table.kinds, CellKind::text) == 0 &&
          std::ranges::all_of(table.rows, starts_with_year));
}

std::vector<Message> read_event_rows(const Table& table, const ReadSettings& settings,
                                     std::vector<Event>& events) {
  constexpr std::chrono::days longest_event{366};
  std::vector<TimeColumns> dates;
  if (std::ranges::count(table.kinds, CellKind::time) > 1) dates = all_dates(table, settings);
  const auto is_end = [](const std::string& word) {
    return is_one_of(word, "end ends to until till through last bis ende fin");
  };
  const auto names_ends = [&](const TimeColumns& one) {
    return std::ranges::any_of(words_of(table.names[one.main]), is_end);
  };
  const bool has_ends = dates.size() == 2 && names_ends(dates[0]) != names_ends(dates[1]);
  if (has_ends && names_ends(dates[0])) std::swap(dates[0], dates[1]);
  const bool is_grid = !has_ends && !dates.empty() && is_grid_of_years(table, dates);
  std::vector<Message> notes;
  if (!has_ends && !is_grid) {
    const bool had_several = !dates.empty();
    dates = {dates_of_events(table, settings)};
    notes = dates[0].notes;
    if (had_several) {
      notes.emplace_back(
          "only the dates in column {} count; if another column has the events' last days, name it "
          "'end'",
          table.label(dates[0].main));
    }
  }
  const int names = column_of_names(table, dates[0]);
  const bool has_names_above = is_grid && !read_year(table.names[dates[0].main]);
  for (Records records(table.dialect, table.first_line); records.next();) {
    const Cells cells = records.cells();
    const std::size_t line = records.line();
    if (std::ranges::all_of(cells, &std::string_view::empty) ||
        (is_comment(cells[0]) && !read_time(dates[0], cells)))
      continue;
    const std::string name = name_of_event(table, names, cells);
    if (says_no(name)) {
      refuse(table.file(), line,
             Message("every row is an event, but this one says {}; list only the events' days",
                     cite(name)));
    }
    const auto is_given = [&](const TimeColumns& one) {
      return !settings.means_missing(cell_at(cells, one.main));
    };
    if (is_grid) {
      for (const TimeColumns& one : dates) {
        if (is_given(one))
          events.push_back(
              {day_of(table, one, cells, line), has_names_above ? table.names[one.main] : name});
      }
      continue;
    }
    const auto first = day_of(table, dates[0], cells, line);
    const auto last = has_ends && is_given(dates[1]) ? day_of(table, dates[1], cells, line) : first;
    if (last < first || last - first > longest_event)
      refuse(table.file(), line,
             "the event ends before it starts, or over a year later; correct its dates");
    for (auto day = first; day <= last; day += std::chrono::days{1}) events.push_back({day, name});
  }
  return notes;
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
  EventList list;
  const auto count_dates = [](const Row& row) {
    return std::ranges::count(row.kinds, CellKind::time);
  };
  const bool has_dates_across = table.rows.size() == 1 && count_dates(table.rows[0]) > 2 &&
                                std::ranges::count(table.names, "") + 1 >= table.width();
  for (const Message& note :
       (has_dates_across ? read_marks : read_event_rows)(table, settings, list.events))
    list.notes.push_back(locate(table.file().name, 0, note));
  // "Black Friday" and "black friday." are one event.
  std::map<std::string, std::string> spellings;
  for (Event& event : list.events) {
    std::string key = lowercase(without_accents(event.name));
    if (key.ends_with('.')) key.pop_back();
    event.name = spellings.try_emplace(key, event.name).first->second;
  }
  return list;
}

}  // namespace emmsp::io
