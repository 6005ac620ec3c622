// Names what a series' regression found, for explain.
#pragma once

#include <vector>

#include "emmsp/results.hpp"
#include "forecast/effects/pool_fit.hpp"

namespace emmsp::forecasting {

/// The working days, each holiday, each factor or word, and the siblings. `pool` may be null.
std::vector<Cause> list_causes(const SeriesRegression& series, const SeriesEffects& found,
                               const PoolFit* pool);

}  // namespace emmsp::forecasting
