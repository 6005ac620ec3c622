// A backtest's origins must not know the effects of dates from values that come after them. So its
// origins are divided by the end of the values that they learn from, and each part is a job of its
// own, with its own history.
#pragma once

#include "forecast/predict.hpp"

namespace emmsp::forecasting {

void predict_by_lessons(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                        const Progress& progress, const Sink& sink);

}  // namespace emmsp::forecasting
