// The one path of forecasts and backtests: forecast from every origin of a group of jobs, and hand
// the forecasts over. An ensemble's history is prepared again wherever what is learnt from it
// changes.
#pragma once

#include "forecast/model/predicted.hpp"

namespace emmsp::forecasting {

/// The jobs share one model. The fitter is turned to them, or to parts of them.
void predict_all(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                 const Progress& progress, const PredictionSink& sink);

}  // namespace emmsp::forecasting
