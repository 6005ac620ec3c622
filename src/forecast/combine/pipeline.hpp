// The one path of forecasts and backtests: list the fits that the next origins need, make them in
// few engine calls, finish each origin's forecast, and hand the forecasts over.
#pragma once

#include <functional>
#include <span>

#include "emmsp/input.hpp"
#include "forecast/combine/combiner.hpp"
#include "forecast/prepare/job.hpp"
#include "forecast/workers.hpp"

namespace emmsp::forecasting {

/// Receives forecasts by job, then origin, on the calling thread. They last until it returns.
using Sink = std::function<void(std::span<const Predicted>)>;

/// Forecasts from every origin of every job. The jobs share one model.
void predict_all(std::span<const Job> jobs, const Options& options, const Workers& workers,
                 const Progress& progress, const Sink& sink);

}  // namespace emmsp::forecasting
