// Forecasts by a point model: classic, seasonal-naive or naive. Such a model gives only a
// point forecast, and its intervals come from its errors at trial origins.
#pragma once

#include "forecast/model/predicted.hpp"

namespace emmsp::forecasting {

void predict_by_point_model(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                            const Progress& progress, const PredictionSink& sink);

}  // namespace emmsp::forecasting
