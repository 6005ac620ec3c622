// Says how a file was read, for `emmsp inspect` and the report.
#pragma once

#include <string>
#include <vector>

#include "io/detect/columns.hpp"
#include "io/rows/parsed_file.hpp"
#include "io/text/text.hpp"

namespace emmsp::io {

/// The names of columns as ids: never empty, and never the same for two.
std::vector<std::string> distinct_names(const Table& table, const std::vector<int>& columns);

/// Adds the encoding, separator, decimal mark and header line, once `text` has been read.
void describe_text(const Text& text, const Table& table, char decimal, ParsedFile& parsed);

/// For an encoding that was guessed.
Message encoding_note(const std::string& encoding);

/// The facts of describe_text() that a table of typed cells has too.
void describe_lines(const Table& table, char decimal, ParsedFile& parsed);

void describe_columns(const Table& table, const ColumnRoles& columns, ParsedFile& parsed);

}  // namespace emmsp::io
