// How many gaps the grid may fill, so that a few rows cannot take all the memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/limits.hpp"

namespace emmsp::limits {

/// With a forced step, a series may have this many points for each row once its gaps are filled...
inline constexpr std::int64_t points_per_row = 100;
/// ...or this many, whichever is more.
inline constexpr std::int64_t free_points = 10'000;

/// Missing points that a whole table may imply without listing them, by gaps or short rows.
inline constexpr std::size_t implied_points = 50'000'000;

}  // namespace emmsp::limits
