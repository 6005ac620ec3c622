// Finds the series of a table that are totals of its other series, so that no sum counts them
// twice.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "grid/timed_panel.hpp"
#include "plan/hierarchy.hpp"

namespace emmsp::plan {

/// What a key would mean if it named a total: "Grand Total" sums over its part, and "North Total"
/// over the parts after it. A key without such a sign stays as it is.
Key read_as_total(Key key, std::size_t summable);

/// Their ascending indices. A total must add up, and be named as one or be the table's largest.
std::vector<std::size_t> find_input_totals(std::span<const grid::TimedSeries> series,
                                           std::span<const Key> keys, std::size_t summable);

}  // namespace emmsp::plan
