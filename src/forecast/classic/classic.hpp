// The classic model: the most similar windows, each mapped linearly onto the latest one.
#pragma once

#include <span>

#include "forecast/model/fitter.hpp"

namespace emmsp::forecasting {

/// The search from a job's first n values. Needs ModelSettings::can_fit(n).
Request classic_search(const Job& job, int index, int n);

void fit_classic(Fitter& fitter, std::span<const Request> requests, const FitVisitor& visit);

}  // namespace emmsp::forecasting
