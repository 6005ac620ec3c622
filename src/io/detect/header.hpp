// Which of the rows above the data names the columns.
#pragma once

#include <span>
#include <vector>

#include "io/detect/cell.hpp"
#include "io/detect/settings.hpp"

namespace emmsp::io {

/// Picks the names from among titles, metadata, group names and units; null if no row has them.
/// `kinds` are those of the data's columns.
const Row* choose_header(std::span<const Row> above, std::span<const CellKind> kinds,
                         char separator, const ReadSettings& settings);

/// Removes the filters and titles that hold a number, such as "Store,12", from above a pivot's
/// corner or a wider header, where they would pass for data.
void drop_filters(std::vector<Row>& rows, bool (*is_header)(const Row&));

/// Whether a cell is a unit or a format, such as "MW", "[m/s]" or "yyyy-mm-dd".
bool is_unit(std::string_view cell);

}  // namespace emmsp::io
