// The full pass over a Parquet table, which takes its numbers and times as they are stored.
#pragma once

#include "io/detect/columns.hpp"
#include "io/formats/parquet_table.hpp"
#include "io/rows/parsed_file.hpp"

namespace emmsp::io {

/// Fills in what ColumnParser would from the table's text, and reads only the columns that have a
/// role. Like a digest it makes no note and no error about a row: it gives false if any needs one,
/// or if the values are text, and then leaves `parsed` half filled.
bool read_typed_rows(ParquetTable& file, const Table& table, const ColumnRoles& roles,
                     const ReadSettings& settings, const Wanted& wanted, ParsedFile& parsed);

}  // namespace emmsp::io
