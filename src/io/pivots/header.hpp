// Finds a header whose rows give the times, among filters, captions, units and names of measures.
#pragma once

#include <optional>
#include <span>

#include "io/pivots/frame.hpp"

namespace emmsp::io {

/// Whether a row names years, quarters, months or whole times after its first cell, at least
/// `fewest`.
bool names_periods(const Row& row, int fewest);

/// The frame's columns are resolved, and keep a level of names only where columns with the same
/// time differ in it. Its labels are all the columns that may be such. `rows` are the first that
/// are not empty.
std::optional<PivotFrame> find_timed_header(const Dialect& dialect, const ReadSettings& settings,
                                            std::span<const Row> rows);

}  // namespace emmsp::io
