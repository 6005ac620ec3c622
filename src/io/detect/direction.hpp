// Whether rows run newest first. It matters where they are taken in the file's order.
#pragma once

#include "io/detect/table.hpp"

namespace emmsp::io {

/// Whether a column's cells mostly go back in time. Of a cell that is no known form of date, its
/// year or its only number counts.
bool runs_newest_first(const Table& table, int column);

/// The first four digits in a row that could be a recent year, or 0.
int find_year(std::string_view text);

}  // namespace emmsp::io
