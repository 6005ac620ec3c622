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

  bool years_name_ends = false;

  /// The month of the first of `columns`, in the row of that year.
  [[nodiscard]] calendar::ParsedTime start_of(int label) const;

  [[nodiscard]] ColumnRoles roles() const;
};

MonthTable detect_month_table(const Dialect& dialect, const ReadSettings& settings);

/// Reads 2019, FY2019 or FY19, or the first year of 2019-20 or 2019/2020.
std::optional<int> read_year(std::string_view cell);

/// Whether it is like FY2019, which by the usual custom ends in that year.
bool is_fiscal_year(std::string_view cell);

/// Refuses a plain year whose months do not start with January, since it may be the year of the
/// first or of the last. Gives a note on how a fiscal one is read, or else nothing.
Message check_first_month(std::string_view year, int first_month, const Origin& file,
                          std::size_t line);

/// The first column of each month from January on, by name or as 1 to 12. Empty unless all are
/// there.
std::vector<int> find_month_columns(std::span<const std::string> names);

}  // namespace emmsp::io
