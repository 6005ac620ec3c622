// Finds the columns of a table with a row for each year and a column for each month.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/detect/columns.hpp"

namespace emmsp::io {

struct MonthTable {
  Table table;
  int year = 0;
  std::vector<int> ids;
  std::vector<int> columns;  ///< Twelve, in order of time.
  int first_month = 1;       ///< Of `columns`: 7 for a financial year from July.

  /// The month of the `slot`-th column, in a row that starts in `first_year`.
  [[nodiscard]] calendar::ParsedTime time_of(int first_year, std::size_t slot) const;

  [[nodiscard]] ColumnRoles roles() const;
};

MonthTable detect_month_table(const Dialect& dialect, const ReadSettings& settings);

/// Reads 2019, or the first year of 2019-20 or 2019/2020.
std::optional<int> read_year(std::string_view cell);

/// The first column of each month from January on, by name or as 1 to 12. Empty unless all are
/// there.
std::vector<int> find_month_columns(std::span<const std::string> names);

}  // namespace emmsp::io
