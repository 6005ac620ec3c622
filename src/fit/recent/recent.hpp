// The members that read a distribution off the latest values.
#pragma once

#include "fit/board.hpp"

namespace emmsp::fit {

/// Weighted quantiles of the values at each step's phase.
void forecast_from_phases(const Board& board, const device::Array<RecentRequest>& requests);

/// The last value, as uncertain as the recent changes over each distance. A target's origin must
/// lie past its horizon.
void forecast_random_walk(const Board& board, const device::Array<Target>& targets);

}  // namespace emmsp::fit
