// Forecasts by a model that runs alone: classic, seasonal-naive or naive. Such a model gives only a
// point forecast, and its intervals come from its errors at trial origins.
#pragma once

#include "forecast/predict.hpp"

namespace emmsp::forecasting {

void predict_alone(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                   const Progress& progress, const Sink& sink);

}  // namespace emmsp::forecasting
