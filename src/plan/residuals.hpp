// What is left of a series' recent past without the parts that a model would have foreseen.
#pragma once

#include <span>
#include <vector>

#include "calendar/timeline.hpp"
#include "emmsp/input.hpp"

namespace emmsp::plan {

/// How many of the latest points the residuals cover.
int error_window(const calendar::Timeline& timeline, int horizon);

/// The last `window` points of `history` without their factors' effects, their trend, and the cycle
/// that explains them best: one of `periods`, the year, or none. A gap repeats the residual before
/// it.
std::vector<double> residuals_of(std::span<const double> history, std::size_t window,
                                 std::span<const Factor> factors,
                                 const calendar::Timeline& timeline, std::span<const int> periods);

}  // namespace emmsp::plan
