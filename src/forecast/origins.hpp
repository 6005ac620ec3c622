// Where a backtest forecasts from, and the periods that it may know of there.
#pragma once

#include "emmsp/results.hpp"
#include "forecast/job.hpp"

namespace emmsp::forecasting {

/// Throws Error if a count or stride is bad.
void validate_origins(const Origins& origins);

/// The job of forecasting from past origins. Throws Error if the series is bad or has none.
Job backtest_job(const Series& series, const Options& options, const Origins& origins,
                 Outcome& outcome);

}  // namespace emmsp::forecasting
