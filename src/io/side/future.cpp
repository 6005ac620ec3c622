#include "io/side/future.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/short_dates.hpp"
#include "io/detect/time_columns.hpp"
#include "io/formats/input.hpp"
#include "io/pivots/pivot.hpp"
#include "io/rows/layouts.hpp"

namespace emmsp::io {
namespace {

std::vector<std::string_view> typed_columns(const Table& table, std::string_view typed) {
  if (find_name(table.names, typed) >= 0) return {typed};  // A name may hold a comma itself.
  std::vector<std::string_view> words;
  while (!typed.empty()) {
    const std::size_t end = std::min(typed.find(','), typed.size());
    words.push_back(trim(typed.substr(0, end)));
    typed.remove_prefix(std::min(end + 1, typed.size()));
  }
  return words;
}

/// An id need not repeat here, as it must in a main input: a horizon may be one step.
std::vector<int> ids_of_future(const Table& table, const std::string& typed) {
  if (typed == "none") return {};
  std::vector<int> ids;
  for (const std::string_view word : typed_columns(table, typed)) {
    int column = find_name(table.names, word);
    // A number counts the main input's columns, so it is trusted only where it finds text.
    const int number = number_from<int>(word).value_or(0);
    if (column < 0 && number >= 1 && number <= table.width() &&
        table.kinds[number - 1] == CellKind::text)
      column = number - 1;
    if (column >= 0) ids.push_back(column);
  }
  if (!ids.empty()) return ids;
  if (const int column = find_name(table.names, "unique_id"); column >= 0) return {column};
  const int column = typed.empty() ? find_name(table.names, "id") : -1;
  const auto dates = std::ranges::find(table.kinds, CellKind::time);
  const bool dates_repeat =
      dates != table.kinds.end() &&
      count_distinct(table, static_cast<int>(dates - table.kinds.begin())) < table.rows.size();
  if (column < 0 || (is_row_counter(table.rows, column) && !dates_repeat)) return {};
  return {column};
}

/// The columns of --time, if this file has them all.
std::vector<int> typed_times(const Table& table, const std::string& typed) {
  std::vector<int> named;
  for (const std::string_view word : typed_columns(table, typed))
    named.push_back(find_name(table.names, word));
  return std::ranges::count(named, -1) == 0 ? named : std::vector<int>();
}

/// Those that could each be the time, such as when a forecast was issued and what it is for.
std::vector<int> date_columns(const Table& table, std::vector<int> candidates) {
  std::erase_if(candidates, [&](int column) {
    if (table.kinds[column] != CellKind::number) return table.kinds[column] != CellKind::time;
    return part_named(table.names[column]) != TimePart::none ||
           !detect_time_columns(table, {&column, 1}, false).has_stamps();
  });
  return candidates;
}

/// Of several columns of dates, the only one that changes, is named as a time, or starts a range.
int likeliest_time(const Table& table, const std::vector<int>& dates) {
  const auto rank = [&](int column) {
    const std::vector<std::string> words = words_of(table.names[column]);
    const bool starts = std::ranges::any_of(words, [](const std::string& word) {
      return is_one_of(word, "start begin from von beginn");
    });
    return std::tuple(count_distinct(table, column) > 1, starts, is_time_name(table.names[column]));
  };
  const auto best = std::ranges::max_element(dates, {}, rank);
  return std::ranges::count(dates, rank(*best), rank) == 1 ? static_cast<int>(best - dates.begin())
                                                           : -1;
}

/// Columns as a flag takes them. They go by number, since names may be missing or repeated.
std::string as_argument(const Table& table, const std::vector<int>& columns) {
  std::string text;
  for (const int column : columns) {
    const std::string number = std::to_string(column + 1);
    // A zero in front keeps the number from matching a column that is named by it.
    text +=
        (text.empty() ? "" : ",") + (find_name(table.names, number) < 0 ? number : '0' + number);
  }
  return text.empty() ? "none" : text;
}

void group_future_rows(Faults& faults, Future& future) {
  const grid::Columns& columns = future.columns;
  std::vector<Future::SeriesRows> groups(columns.ids.size());
  for (std::size_t row = 0; row < columns.values[0].rows.size(); ++row)
    groups[columns.id_of_row.empty() ? 0 : columns.id_of_row[row]].rows.push_back(row);
  for (auto& [id, fault] : faults.of_id) groups[id].fault = std::move(fault);
  for (auto& [place, fault] : faults.of_column)
    groups[place.first].column_faults[place.second] = std::move(fault);
  const auto instant = [&](std::size_t row) {
    return columns.times[row] - (columns.zones.empty() ? 0 : columns.zones[row].offset());
  };
  for (std::size_t id = 0; id < groups.size(); ++id) {
    if (!columns.times.empty()) std::ranges::stable_sort(groups[id].rows, {}, instant);
    std::vector<std::string> key;
    for (const std::vector<std::string>& part : columns.ids.parts) key.push_back(part[id]);
    future.groups[std::move(key)] = std::move(groups[id]);
  }
}

/// Every column but the ids, the times and the `skipped` ones is read as values.
Future read_rows(const Table& table, ReadOptions own, const std::vector<int>& ids,
                 const std::vector<int>& times, const std::vector<int>& skipped) {
  std::vector<int> rest = columns_except(table, {ids, times, skipped});
  // A pivot's totals, and the parts of its time, have left empty columns.
  std::erase_if(rest, [&](int one) {
    return table.header_line != 0 && table.names[one].empty() &&
           table.kinds[one] == CellKind::missing;
  });
  if (rest.empty())
    refuse(table.file(), table.first_line,
           "there is only a time or an id; add the columns of values");
  // The reader takes the first value column to tell a row of data from a footer.
  std::stable_partition(rest.begin(), rest.end(),
                        [&](int one) { return table.kinds[one] == CellKind::number; });
  ReadSettings settings(own);
  settings.side = SideFile::factors;
  settings.time_zone = nullptr;  // Only a series' step tells whether a midnight is just a date.
  own.id = as_argument(table, ids);
  own.time = as_argument(table, times);
  own.values = {as_argument(table, rest)};
  ParsedFile parsed =
      parse_column_layout(table.dialect, settings, [](std::size_t) { return true; });

  Future future;
  future.name = table.file().name;
  future.vocabulary = file_vocabulary(table.file());
  future.has_header = table.header_line != 0;
  future.may_have_weeks = times.size() == 1 && !holds_year_weeks(table, times[0]) &&
                          calendar::parse_year_week(table.rows.front().cell(times[0]));
  future.id_columns = std::move(parsed.id_columns);
  future.columns = std::move(parsed.columns);
  group_future_rows(parsed.faults, future);
  for (const Message& note : parsed.notes) future.notes.push_back(locate(future.name, 0, note));
  return future;
}

Future read_plain_future(const Table& table, const ReadOptions& own, const ReadOptions& options) {
  const std::vector<int> ids = ids_of_future(table, options.id);
  const std::vector<int> named = typed_times(table, options.time);
  if (options.time == "none" || !named.empty()) return read_rows(table, own, ids, named, {});
  const std::vector<int> dates = date_columns(table, columns_except(table, {ids}));
  const auto read_without = [&](const std::vector<int>& others) {
    const TimeColumns time =
        detect_time_columns(table, columns_except(table, {ids, others}), false);
    return read_rows(table, own, ids, time.used(), others);
  };
  if (dates.size() < 2 || table.header_line == 0) return read_without({});

  std::vector<Future::Candidate> readings;
  for (const int column : dates) {
    std::vector<int> others = dates;
    std::erase(others, column);
    Future::Candidate& reading =
        readings.emplace_back(Future::Candidate{table.names[column], {}, {}});
    try {
      reading.rows = std::make_shared<const Future>(read_without(others));
    } catch (const Error& error) {
      reading.error = message_of(error);
    }
  }
  const auto read =
      std::ranges::find_if(readings, [](const auto& one) { return one.rows != nullptr; });
  if (read == readings.end()) throw MessageError(Error::Kind::data, readings.front().error);
  Future future = *read->rows;
  future.readings = std::move(readings);
  future.likeliest_reading = likeliest_time(table, dates);
  return future;
}

}  // namespace

void group_rows(Future& future) {
  Faults none;
  group_future_rows(none, future);
}

const grid::NumberColumn* Future::words_of(const grid::NumberColumn& column) const {
  const auto found = std::ranges::find(columns.factors, column.name, &grid::NumberColumn::name);
  return found == columns.factors.end() ? nullptr : &*found;
}

void Future::offer_columns(ReadOptions& options) const {
  options.keeps_id_cells = true;
  for (const grid::NumberColumn& column : columns.values) {
    if (!std::ranges::all_of(column.rows, [](double value) { return std::isnan(value); })) {
      options.future_columns.push_back(column.name);
    } else if (words_of(column) != nullptr) {
      options.future_word_columns.push_back(column.name);
    }
  }
}

const Future& Future::timed_by(const std::string& time_column) const {
  if (readings.empty()) return *this;
  std::vector<std::string> names;
  names.reserve(readings.size());
  for (const Candidate& reading : readings) names.push_back(reading.time_column);
  const int named = find_name(names, time_column), chosen = named < 0 ? likeliest_reading : named;
  if (chosen < 0) {
    refuse(name, 0,
           Message("several columns hold dates ({}); keep only the one that the values are for{}",
                   list_of(names),
                   time_column.empty() ? ""
                                       : ", or name it " + cite(time_column) + " as in the input"));
  }
  if (!readings[chosen].rows) throw MessageError(Error::Kind::data, readings[chosen].error);
  return *readings[chosen].rows;
}

Future read_future(const std::string& path, const ReadOptions& options, SideFile side) {
  ReadOptions own;
  own.na = options.na;
  own.date_order = options.date_order;
  own.sep = options.sep;
  own.decimal = options.decimal;
  own.encoding = options.encoding;
  own.tz = options.tz;
  own.sheet = options.sheet;
  // An empty cell of a budget or a plan is no figure, and never 0.
  ReadOptions of_pivot = own;
  of_pivot.fill = "past";
  of_pivot.id = options.id;
  if (side == SideFile::factors) of_pivot.exog = options.exog;
  ReadSettings settings(of_pivot);
  const InputTable input(path, settings, InputTable::Use::side);
  const Dialect dialect = input.dialect(settings);
  settings.side = side;
  const std::optional<PlainTable> plain = flatten_pivot(dialect, settings);
  const Table table = detect_table(plain ? plain->dialect : dialect, ReadSettings(own));
  if (!plain) return read_plain_future(table, own, options);
  std::vector<int> ids(plain->id_columns.size());
  std::iota(ids.begin(), ids.end(), 0);
  Future future = plain->shape == PlainTable::Shape::cells
                      ? read_rows(table, own, ids, {static_cast<int>(ids.size())}, {})
                      : read_plain_future(table, own, options);
  for (const Message& note : plain->notes) future.notes.push_back(locate(future.name, 0, note));
  return future;
}

}  // namespace emmsp::io
