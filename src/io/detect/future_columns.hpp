// Without --exog, the columns of --future say which of the input's columns are factors.
#pragma once

#include <string>
#include <vector>

#include "io/detect/columns.hpp"

namespace emmsp::io {

/// Adds to the factors the free columns that --future has too. One that is named like a value stays
/// the value. Throws Error if there are none, or if a factor may have another name in each file.
void choose_factors_of_future(const Table& table, const ReadOptions& options, ColumnRoles& columns);

}  // namespace emmsp::io
