// How many rows a file has, before it is read.
#pragma once

#include <cstddef>
#include <string>

#include "io/detect/table.hpp"

namespace emmsp::io {

/// From the file's size and the length of the sampled rows. It is too low for a pipe, for gzip, and
/// if later rows are shorter.
std::size_t estimate_rows(const Table& table);

/// Checks two limits before the slow full pass: the rows of one series, and the gaps implied by
/// rows that have fewer cells than the `columns` to be read.
void check_length(const Table& table, std::size_t columns);

[[noreturn]] void refuse_length(const Table& table, std::size_t line);

/// Refuses a file once its gaps and short rows stand for too many points.
void check_implied_points(std::size_t count, const Origin& file);

}  // namespace emmsp::io
