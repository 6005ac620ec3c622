// How many rows a file has, before it is read.
#pragma once

#include <cstddef>
#include <string>

#include "io/detect/table.hpp"

namespace emmsp::io {

/// From the file's size and the sample's rows. Too low for a pipe, for gzip, and for short rows to
/// come.
std::size_t estimate_rows(const Table& table);

/// Refuses a table with more lines than one series may have, or with rows far shorter than the
/// `columns` to be read, much sooner than reading it would.
void check_length(const Table& table, std::size_t columns);

[[noreturn]] void refuse_length(const Table& table, std::size_t line);

/// Refuses a file once its gaps and short rows stand for too many points.
void check_implied_points(std::size_t count, const std::string& file);

}  // namespace emmsp::io
