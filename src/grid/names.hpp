// The names that series go by in every output.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "grid/columns.hpp"

namespace emmsp::grid {

/// A name for each id and value column: the id's parts, and the column's name unless it is the only
/// one, with slashes between them. Where that would give two series one name, the parts that hold a
/// slash go in brackets: (A/B)/C and A/(B/C).
std::vector<std::string> series_names(const Ids& ids, std::span<const NumberColumn> values);

}  // namespace emmsp::grid
