// Finds a header whose rows name the series, below any filters and captions.
#pragma once

#include <optional>
#include <vector>

#include "io/pivots/frame.hpp"

namespace emmsp::io {

/// The header ends with the last row of several cells above the first numbers. `all` are the first
/// rows that are not empty.
std::optional<PivotFrame> find_series_header(const Dialect& dialect, std::vector<Row> all);

}  // namespace emmsp::io
