// Where a backtest forecasts from, and the periods that it may know of there.
#pragma once

#include "emmsp/results.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

/// Throws Error if a count or stride is bad.
void validate_origins(const Origins& origins);

/// Makes `job` that of forecasting from past origins. Throws Error if the series is bad or has
/// none.
void plan_backtest(Job& job, const Options& options, const Origins& origins);

}  // namespace emmsp::forecasting
