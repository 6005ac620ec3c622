// Finds the columns of a table with a row for each day and a column for each time of day.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/detect/columns.hpp"

namespace emmsp::io {

struct DaySlot {
  int column = 0;
  calendar::Stamp start = 0;  ///< After the row's midnight.
  bool is_spare = false;      ///< Only the day on which the clocks go back has a value in it.
};

/// By times such as 00:15 or 00:00-00:15, or by the numbers of hours, half or quarter hours. Empty
/// unless the names hold several.
std::vector<DaySlot> find_day_slots(std::span<const std::string> names);

struct DayTable {
  Table table;
  std::vector<DaySlot> slots;
  ColumnRoles roles;  ///< Its time is the day's, and its values are the slots.
};

DayTable detect_day_table(const Dialect& dialect, const ReadSettings& settings);

}  // namespace emmsp::io
