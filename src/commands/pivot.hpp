// --pivot: a column for each time, and a row for each series and measure.
#pragma once

#include <functional>
#include <memory>

#include "commands/rows.hpp"

namespace emmsp::commands {

/// Takes rows of `columns`, which have one time. Their numbers become the measures, and their ids
/// and texts label the rows. The times are known only after the last row, so `finish` calls `open`
/// for the real sink, which may give null, and writes all the rows.
std::unique_ptr<RowSink> make_pivot(OutputColumns columns,
                                    std::function<RowSink*(const OutputColumns&)> open);

/// The same from CSV with a header to CSV, for rows that a batch's journals hold as text.
std::string pivot_csv(std::string csv, const OutputColumns& columns);

}  // namespace emmsp::commands
