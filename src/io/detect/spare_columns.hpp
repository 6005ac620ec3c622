// Columns of numbers that measure nothing: they number the rows, or repeat a part of their dates.
#pragma once

#include "io/detect/table.hpp"
#include "io/detect/time_columns.hpp"

namespace emmsp::io {

/// Whether both its name and its cells say so. A column named `day` may also hold the day's sales.
bool is_bookkeeping(const Table& table, const TimeColumns& time, int column);

/// Whether a column is named like the rows' keys and holds whole numbers, in whatever order. Such a
/// column is never the value unless the user asks for it.
bool may_be_keys(const Table& table, int column);

}  // namespace emmsp::io
