// Which column a message should suggest. A user who follows it must not forecast receipt numbers.
#pragma once

#include <string>
#include <vector>

#include "io/detect/columns.hpp"

namespace emmsp::io {

/// Whether a column's name and whole numbers say that they label things, as "InvoiceNo" does.
bool holds_labels(const Table& table, int column);

/// The likeliest of some columns of numbers to hold the values.
int likeliest_value(const Table& table, const std::vector<int>& numeric);

/// The flags most likely to tell apart rows that have the same time.
Message suggest_id_flags(const Table& table, const ColumnRoles& columns);

}  // namespace emmsp::io
