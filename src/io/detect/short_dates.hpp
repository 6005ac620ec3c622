// Dates of two parts, which only the whole column explains: 202310 may be a month or a week, and
// 02-Jan a month or a day without its year.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "io/detect/table.hpp"

namespace emmsp::io {

/// Whether a column's cells are each a year and the number of a week.
bool holds_year_weeks(const Table& table, int column);

/// The same for the cells of a header, some of which name other things.
bool are_year_weeks(std::span<const std::string> cells);

/// Throws Error if dates such as 02-Jan, in the order of their rows, are days and not months.
void refuse_yearless_days(std::span<const std::string> cells, const Origin& file, std::size_t line);

/// The same for a column.
void refuse_yearless_days(const Table& table, int column);

}  // namespace emmsp::io
