#include "io/detect/day_table.hpp"

#include <algorithm>
#include <iterator>

#include "calendar/parse_clock.hpp"
#include "io/base/message.hpp"
#include "io/detect/date_order.hpp"
#include "io/detect/units.hpp"

namespace emmsp::io {
namespace {

using calendar::one_day;
using calendar::one_hour;

constexpr std::size_t fewest_slots = 3;

/// Reads "7", "H07", "Hour 3A" or "7h".
std::optional<int> slot_number(std::string_view name) {
  calendar::Cursor cursor{name};
  cursor.take_word();
  cursor.take_any({" ", "_", "-"});
  const calendar::Digits number = cursor.take_digits(3);
  cursor.take_any({"A", "B", "a", "b", "X", "*", "h"});
  return number.count > 0 && cursor.rest.empty() ? std::optional(number.value) : std::nullopt;
}

std::vector<DaySlot> slots_by_clock(std::span<const std::string> names) {
  std::vector<DaySlot> slots;
  for (int column = 0; column < std::ssize(names); ++column) {
    std::optional<calendar::Stamp> start = calendar::parse_clock(names[column]);
    if (!start) continue;
    // A day may run past midnight, as the gas day does from 06:00.
    if (!slots.empty() && *start + one_day / 2 < slots.back().start) *start += one_day;
    slots.push_back({column, *start});
  }
  // Times from 00:30 to 24:00 are the ends of their steps.
  if (slots.size() >= fewest_slots && slots.back().start == one_day &&
      slots[1].start == 2 * slots[0].start) {
    for (const calendar::Stamp step = slots[0].start; DaySlot & slot : slots) slot.start -= step;
  }
  return slots;
}

std::vector<DaySlot> slots_by_number(std::span<const std::string> names) {
  std::vector<DaySlot> slots;
  for (int column = 0; column < std::ssize(names); ++column) {
    const std::optional<int> number = slot_number(names[column]);
    if (!number) continue;
    // A number in the name of an earlier column, such as "Meter 7", starts no run.
    if (!slots.empty() && *number != slots.back().start && *number != slots.back().start + 1) {
      if (slots.size() >= fewest_slots) break;
      slots.clear();
    }
    slots.push_back({column, *number});
  }
  if (slots.size() < fewest_slots) return {};
  const calendar::Stamp first = slots.front().start, last = slots.back().start;
  for (const int a_day : {24, 48, 96, 144, 288}) {
    const calendar::Stamp count = last - first + 1;
    const bool is_whole_day = first <= 1 && (count == a_day || count == a_day + a_day / 24);
    if (!is_whole_day && (a_day != 24 || last > 24)) continue;
    for (DaySlot& slot : slots) {
      slot.start = (slot.start - (is_whole_day ? first : 0)) * (one_day / a_day);
      // As in a column of hours, a 25th is merged with the 24th.
      if (is_whole_day && slot.start >= one_day) slot.start -= one_hour;
    }
    return slots;
  }
  return {};
}

}  // namespace

std::vector<DaySlot> find_day_slots(std::span<const std::string> names) {
  std::vector<DaySlot> slots = slots_by_clock(names);
  if (slots.size() < fewest_slots) slots = slots_by_number(names);
  for (calendar::Stamp latest = -1; DaySlot & slot : slots) {
    slot.is_spare = slot.start <= latest;
    latest = std::max(latest, slot.start);
  }
  return slots;
}

DayTable detect_day_table(const Dialect& dialect, const ReadSettings& settings) {
  constexpr std::size_t sampled_rows = 2000;
  Sample sample = take_sample(dialect, settings, sampled_rows);
  DayTable days;
  Table& table = days.table;
  table.dialect = dialect;
  table.units = take_units(sample);
  table.is_sampled_whole = sample.is_whole_file;
  const auto header = std::ranges::find_if(sample.rows, [](const Row& row) {
    return !row.has(CellKind::time) && !find_day_slots(row.cells).empty();
  });
  if (header != sample.rows.end()) {
    days.slots = find_day_slots(header->cells);
    std::copy_if(header + 1, sample.rows.end(), std::back_inserter(table.rows), [](const Row& row) {
      return row.has(CellKind::time) || (row.has(CellKind::number) && !is_total_label(row.cell(0)));
    });
  }
  if (table.rows.empty()) {
    refuse(dialect.file(), 0,
           "{--layout days} needs a header with the times of day, such as 00:15 or the hours 1 to "
           "24, and below it a row for each day; leave it out, or add {--sep CHARACTER} if the "
           "columns are split wrongly");
  }
  table.header_line = header->line;
  table.first_line = table.rows.front().line;
  table.names = header->cells;
  table.kinds = usual_kinds(table.rows);
  table.kinds.resize(table.names.size());
  // A column of flags may repeat the time of its values.
  std::erase_if(days.slots, [&](const DaySlot& slot) {
    return slot.is_spare && table.kinds[slot.column] == CellKind::text;
  });
  ColumnRoles& roles = days.roles;
  for (const DaySlot& slot : days.slots) roles.values.push_back(slot.column);
  if (settings.options.id != "none") roles.ids = resolve(table, "id", {settings.options.id});
  std::vector<int> dates = resolve(table, "time", {settings.options.time});
  const bool is_named = !dates.empty();
  if (!is_named) dates = columns_except(table, {roles.values, roles.ids});
  roles.time = detect_time_columns(table, dates, is_named);
  if (!roles.time.has_stamps())
    refuse(table.file(), table.first_line, "no column holds the rows' days; name it with {--time}");
  if (roles.time.coding == TimeColumns::Coding::text)
    roles.time.order =
        settings.date_order ? *settings.date_order : decide_date_order(table, roles.time);
  return days;
}

}  // namespace emmsp::io
