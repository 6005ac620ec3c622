// The full pass, which parses every row into typed columns and checks what detection guessed.
#pragma once

#include "io/detect/columns.hpp"
#include "io/detect/settings.hpp"
#include "io/rows/parsed_file.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {

/// A full pass that needs no text. If it gives false, its work is dropped and the text is parsed.
using TypedRows = std::function<bool(const Table&, const ColumnRoles&, ParsedFile&)>;

/// For a file with a row for each point: a single, long or wide table.
ParsedFile parse_column_layout(const Dialect& dialect, const ReadSettings& settings,
                               const Wanted& wanted, const TypedRows& typed_rows = {});

/// For a file with a row for each series.
ParsedFile parse_row_layout(const Dialect& dialect, const ReadSettings& settings,
                            const Wanted& wanted);

/// For a file with a row for each year and a column for each month.
ParsedFile parse_month_layout(const Dialect& dialect, const ReadSettings& settings,
                              const Wanted& wanted);

/// For a file with a row for each day and a column for each time of day.
ParsedFile parse_day_layout(const Dialect& dialect, const ReadSettings& settings,
                            const Wanted& wanted);

}  // namespace emmsp::io
