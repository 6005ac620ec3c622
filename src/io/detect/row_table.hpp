// Finds the header and the value columns of a table with a row for each series.
#pragma once

#include <string_view>
#include <vector>

#include "calendar/parse_time.hpp"
#include "io/detect/table.hpp"

namespace emmsp::io {

struct RowTable {
  Table table;
  /// The columns that hold values, of those that the header or the sample reaches. Text about the
  /// series, flags beside the values and totals are left out.
  std::vector<int> columns;
  std::vector<calendar::ParsedTime>
      times;  ///< One for each of `columns`, if the header gives them.
  calendar::DateOrder order = calendar::DateOrder::dmy;
  bool has_flags_in_cells = false;  ///< Eurostat's bulk files write "12.5 p".
};

/// Whether a column is named as one of flags or footnotes for the values beside it.
bool is_flag_name(std::string_view name);

Message untimed_columns_note(const std::vector<std::string>& labels);

RowTable detect_row_table(const Dialect& dialect, const ReadSettings& settings);

}  // namespace emmsp::io
