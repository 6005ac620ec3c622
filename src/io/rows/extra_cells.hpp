// Rows with more cells than the table has columns. A separator inside a number or a name shifts the
// cells after it, while a remark beside the table does no harm.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "io/detect/table.hpp"

namespace emmsp::io {

/// How many cells a row may have, empty ones too, without a closer look.
std::size_t usual_cells(const Table& table);

/// What is wrong with a row that has too many cells, or nothing if no cell seems to have shifted.
std::optional<Message> find_shifted_cells(const Table& table, std::span<const int> ids,
                                          Cells cells);

}  // namespace emmsp::io
