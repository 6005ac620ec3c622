#include "io/detect/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/setting.hpp"
#include "core/spelling.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/date_order.hpp"
#include "io/detect/day_table.hpp"
#include "io/detect/factor_columns.hpp"
#include "io/detect/future_columns.hpp"
#include "io/detect/month_table.hpp"
#include "io/detect/spare_columns.hpp"
#include "io/detect/suggestions.hpp"
#include "io/detect/totals.hpp"

namespace emmsp::io {
namespace {

/// Tries the name as typed, then in any letter case, then as a number, then without punctuation.
std::optional<int> find_column(const Table& table, std::string_view flag, std::string_view typed) {
  const std::string_view wanted = trim(typed);
  const auto match = [&](std::string (*normal)(std::string_view)) -> std::optional<int> {
    const std::string name = normal(wanted);
    std::vector<int> found;
    for (int column = 0; column < table.width() && !name.empty(); ++column) {
      if (normal(table.names[column]) == name) found.push_back(column);
    }
    if (found.size() > 1) {
      refuse(
          table.file(), table.header_line,
          Message("several columns have that name: {}; choose one by number, such as {}",
                  list_columns(table, found), Message::option(flag, std::to_string(found[0] + 1))));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
  };
  if (const auto column = match([](std::string_view name) { return std::string(name); }))
    return column;
  if (const auto column = match(lowercase)) return column;
  const int number = number_from<int>(wanted).value_or(0);
  if (number >= 1 && number <= table.width()) return number - 1;
  return match(plain_name);
}

[[noreturn]] void refuse_unknown(const Table& table, std::string_view flag, std::string_view name) {
  const std::string nearest = nearest_word(name, table.names);
  refuse(table.file(), table.header_line,
         Message("there is no column {} for {}; the columns are {}{}", cite(name),
                 Message::option(flag), list_columns(table, columns_except(table, {})),
                 nearest.empty() ? "" : fmt::format("; did you mean {}?", cite(nearest))));
}

std::vector<int> detect_id(const Table& table, const std::vector<int>& free) {
  for (const std::string_view name : {"unique_id", "id"}) {
    for (const int column : free) {
      if (plain_name(table.names[column]) != name) continue;
      // If a file is sorted by time and has more series than the sample has rows, no id repeats in
      // the sample. All its rows then have the same date.
      const auto dates = std::find(table.kinds.begin(), table.kinds.end(), CellKind::time);
      const bool one_date =
          !table.is_sampled_whole && dates != table.kinds.end() &&
          count_distinct(table, static_cast<int>(dates - table.kinds.begin())) == 1;
      const std::size_t repeats = table.rows.size() - count_distinct(table, column);
      // A column named "id" may only number the rows, with a few duplicated by mistake. It names
      // series only if at least a quarter of its cells repeat.
      if (one_date ||
          (name == "id" ? 4 * repeats >= table.rows.size() : repeats > 0 || table.rows.size() == 1))
        return {column};
    }
  }
  return {};
}

std::vector<int> numeric_columns(const Table& table, const ColumnRoles& columns,
                                 const std::vector<int>& free, bool with_empty) {
  std::vector<int> numeric, measured;
  const int remarks = first_remark_column(table);
  for (const int column : free) {
    if (column >= remarks) break;
    const bool empty = table.kinds[column] == CellKind::missing && !table.names[column].empty();
    if (table.kinds[column] != CellKind::number && !(with_empty && empty)) continue;
    numeric.push_back(column);
    if (!is_bookkeeping(table, columns.time, column)) measured.push_back(column);
  }
  return measured.empty() ? numeric : measured;
}

/// `are_records` says that rows will be combined. Labels such as receipt numbers are then never the
/// values.
int detect_value(const Table& table, const ColumnRoles& columns, const std::vector<int>& free,
                 bool are_records) {
  std::vector<int> numeric = numeric_columns(table, columns, free, false);
  // Any other column of numbers is preferred to keys, and to sizes such as "500 ml".
  const auto is_minor = [&](int column) {
    return may_be_keys(table, column) ||
           (!table.unit(column).empty() && 10 * count_distinct(table, column) <= table.rows.size());
  };
  if (!std::ranges::all_of(numeric, is_minor)) std::erase_if(numeric, is_minor);
  std::vector<int> best;
  for (int rank = 3; rank > 0 && best.empty(); --rank) {
    for (const int column : free) {
      // A column named y is taken even if it starts empty or holds text. Text in it is then
      // reported as an error, which is better than forecasting another column.
      if (value_name_rank(table.names[column]) == rank &&
          (rank == 3 || table.kinds[column] == CellKind::number))
        best.push_back(column);
    }
  }
  if (best.size() == 1) return best[0];
  if (numeric.empty()) numeric = numeric_columns(table, columns, free, true);
  const auto is_label = [&](int column) {
    return holds_labels(table, column) || may_be_keys(table, column) ||
           is_bookkeeping(table, columns.time, column);
  };
  if (columns.time.has_stamps() && (are_records || numeric.size() > 1) && !numeric.empty() &&
      std::all_of(numeric.begin(), numeric.end(), is_label) && table.header_line != 0) {
    refuse(table.file(), table.header_line,
           Message("the only numbers seem to be labels, in {}; to count the rows add {--agg "
                   "count}, or name the column to forecast with {--value}",
                   list_columns(table, numeric)));
  }
  if (numeric.size() == 1) return numeric[0];
  if (numeric.empty()) {
    if (free.size() == 1 && !(are_records && table.kinds[free[0]] == CellKind::text))
      return free[0];
    refuse(table.file(), table.first_line,
           Message("no column holds numbers; the columns are {}; add {}{--value COLUMN}, or {--sep "
                   "CHARACTER} if they are split wrongly",
                   list_columns(table, columns_except(table, {})),
                   columns.time.has_stamps() ? "{--agg count} to count the rows, " : ""));
  }
  if (!find_month_columns(table.names).empty()) {
    refuse(table.file(), table.header_line,
           "the columns are months; add {--layout months} if each row is a year, or choose one "
           "with {--value}");
  }
  const bool may_be_days = columns.time.has_stamps() && find_day_slots(table.names).size() >= 12;
  const bool may_be_rows = !columns.time.has_stamps() && numeric.size() > 5;
  refuse(
      table.file(), table.header_line != 0 ? table.header_line : table.first_line,
      Message("several columns hold numbers: {}; add {}{--value all} for each, or one such as {}",
              list_columns(table, numeric),
              may_be_rows   ? "{--layout rows} if each row is a series, "
              : may_be_days ? "{--layout days} if they are times of day, "
                            : "",
              Message::option("value", table.argument(likeliest_value(table, numeric)))));
}

/// Dates that repeat only between ids need no hour. A column named so then holds values.
bool is_hour_needless(const Table& table, std::vector<int> keys, const TimeColumns& time) {
  if (keys.empty() || !time.has(TimePart::hour) || time.clock != TimeColumns::Clock::slots ||
      time.coding == TimeColumns::Coding::year || count_distinct(table, time.main) < 8)
    return false;
  keys.push_back(time.main);
  return count_distinct(table, keys) == table.rows.size() &&
         count_distinct(table, std::vector<int>(keys.begin(), keys.end() - 1)) *
                 count_distinct(table, time.main) <=
             2 * table.rows.size();
}

/// Whether --value all means a column named "id" too: it holds numbers, and no date comes twice.
bool is_id_a_value(const Table& table, int column) {
  const auto dates = std::ranges::find(table.kinds, CellKind::time);
  return table.kinds[column] == CellKind::number && plain_name(table.names[column]) == "id" &&
         dates != table.kinds.end() && count_distinct(table, column) > 1 &&
         count_distinct(table, static_cast<int>(dates - table.kinds.begin())) == table.rows.size();
}

/// Every column of numbers, with a note on those that are totals, count the rows or repeat their
/// dates.
void choose_all_values(const Table& table, const std::vector<int>& free,
                       const ReadSettings& settings, ColumnRoles& columns) {
  columns.values = numeric_columns(table, columns, free, true);
  std::vector<int> spare = columns_except(table, {columns_except(table, {free}), columns.values});
  std::erase_if(spare, [&](int column) {
    return table.kinds[column] != CellKind::number || table.names[column].empty();
  });
  if (const std::vector<int> totals = find_total_columns(table, columns.values, settings);
      !totals.empty()) {
    std::erase_if(columns.values, [&](int column) { return contains(totals, column); });
    columns.notes.emplace_back(
        "{--value all} leaves out the totals of other columns: {}; name one with {--value} to "
        "forecast it",
        list_columns(table, totals));
  }
  if (spare.empty()) return;
  columns.notes.emplace_back(
      "{--value all} leaves out the columns that only number the rows or repeat a part of the "
      "date: {}",
      list_columns(table, spare));
}

TimeColumns choose_time(const Table& table, const ReadSettings& settings,
                        const ColumnRoles& columns) {
  const std::string& typed = settings.options.time;
  if (typed == "none") return {};
  std::vector<int> candidates = resolve(table, "time", {typed});
  if (typed.empty()) {
    candidates = columns_except(table, {columns.ids, columns.values});
    std::erase_if(candidates, [&](int column) { return value_name_rank(table.names[column]) > 0; });
  }
  // Where rows are counted, a lone column of numbers can only be their times.
  const bool is_lone = table.value_columns == 0 && table.width() == 1;
  TimeColumns time = detect_time_columns(table, candidates, !typed.empty() || is_lone);
  if (typed.empty() && is_hour_needless(table, columns.ids, time)) {
    std::erase(candidates, time.column(TimePart::hour));
    time = detect_time_columns(table, candidates, false);
  }
  if (time.coding == TimeColumns::Coding::text) {
    time.order = settings.date_order ? *settings.date_order : decide_date_order(table, time);
  }
  return time;
}

}  // namespace

std::string list_columns(const Table& table, const std::vector<int>& columns) {
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const int column : columns) {
    items.push_back(table.names[column].empty()
                        ? table.label(column)
                        : fmt::format("{} ({})", table.label(column), column + 1));
  }
  return list_of(items);
}

std::vector<int> columns_except(const Table& table, std::initializer_list<std::vector<int>> taken) {
  std::vector<bool> is_taken(table.width());
  for (const std::vector<int>& columns : taken) {
    for (const int column : columns) is_taken[column] = true;
  }
  std::vector<int> rest;
  for (int column = 0; column < table.width(); ++column) {
    if (!is_taken[column]) rest.push_back(column);
  }
  return rest;
}

int find_name(const std::vector<std::string>& names, std::string_view name) {
  if (name.empty()) return -1;
  auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    const std::string plain = plain_name(name);
    if (!plain.empty()) found = std::ranges::find(names, plain, plain_name);
  }
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::vector<int> find_names(const std::vector<std::string>& names, std::string_view list) {
  std::vector<int> found;
  while (!list.empty()) {
    const bool is_whole = std::ranges::count(names, list) > 0;  // A name may hold a comma itself.
    const std::string_view name = is_whole ? list : list.substr(0, list.find(','));
    found.push_back(find_name(names, name));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
  }
  return found;
}

std::vector<int> resolve(const Table& table, std::string_view flag,
                         const std::vector<std::string>& arguments) {
  std::vector<int> columns;
  for (std::string_view rest : arguments) {
    while (!rest.empty()) {
      // A name may hold a comma itself.
      std::string_view name =
          find_column(table, flag, rest) ? rest : rest.substr(0, rest.find(','));
      const auto column = find_column(table, flag, name);
      if (!column) {
        refuse_unknown(table, flag, name);
      }
      if (!contains(columns, *column)) columns.push_back(*column);
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
  }
  return columns;
}

ColumnRoles choose_columns(const Table& table, const ReadSettings& settings) {
  const ReadOptions& options = settings.options;
  const bool all = options.takes_all_values();
  ColumnRoles columns;
  if (!all) columns.values = resolve(table, "value", options.values);
  columns.factors = resolve(table, "exog", options.exog);
  for (const int column : resolve(table, "past-exog", options.past_exog)) {
    if (!contains(columns.factors, column)) columns.factors.push_back(column);
  }
  if (options.id != "none") columns.ids = resolve(table, "id", {options.id});
  if (options.id.empty())
    columns.ids = detect_id(table, columns_except(table, {columns.values, columns.factors}));
  if (all && options.id.empty() && !settings.aggregate)
    std::erase_if(columns.ids, [&](int column) { return is_id_a_value(table, column); });
  columns.time = choose_time(table, settings, columns);
  if (options.exog.empty()) choose_factors_of_future(table, options, columns);

  const std::vector<int> free =
      columns_except(table, {columns.time.used(), columns.ids, columns.factors});
  if (all) choose_all_values(table, free, settings, columns);
  if (settings.aggregate && columns.time.main < 0) {
    refuse(table.file(), 0,
           "{--agg} combines the rows of one time, and no column is read as the time; name it with "
           "{--time}");
  }
  columns.counts_rows = settings.aggregate == grid::Aggregate::count && columns.values.empty();
  if (columns.counts_rows) columns.values = {columns.time.main};
  if (columns.values.empty())
    columns.values = {detect_value(table, columns, free, settings.aggregate || settings.frequency)};
  if (columns.time.main < 0) {
    note_unread_time(table, columns_except(table, {columns.ids, columns.factors, columns.values}),
                     options.time == "none", columns.time);
  }
  for (const int column : columns.factors) {
    if (!contains(columns.values, column)) continue;
    throw MessageError(
        Error::Kind::usage,
        Message("column {} cannot be both {--value} and {--exog}", table.label(column)));
  }
  (settings.side != SideFile::none ? add_word_readings : describe_factors)(table, settings,
                                                                           columns);
  return columns;
}

}  // namespace emmsp::io
