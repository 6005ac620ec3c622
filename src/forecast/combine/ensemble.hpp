// Forecasts by the members of `auto`, or of one family of them.
#pragma once

#include "forecast/model/predicted.hpp"

namespace emmsp::forecasting {

void predict_by_ensemble(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                         const Progress& progress, const PredictionSink& sink);

}  // namespace emmsp::forecasting
