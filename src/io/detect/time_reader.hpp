// Reads a row's time from the columns that hold it.
#pragma once

#include <optional>
#include <string>

#include "calendar/parse_time.hpp"
#include "io/detect/time_columns.hpp"

namespace emmsp::io {

/// 202348 for 202348.0 or 202,348, as dates in bare digits become once they are taken for numbers.
/// Any other cell stays as it is.
std::string as_bare_digits(std::string_view cell);

/// For a counter, `local` is the number itself. Gives nothing if a cell cannot be read.
std::optional<calendar::ParsedTime> read_time(const TimeColumns& columns, Cells cells);

/// The cells that hold a row's time, with spaces between them.
std::string time_text(const TimeColumns& columns, Cells cells);

}  // namespace emmsp::io
