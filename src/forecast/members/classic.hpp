// The classic model: the most similar windows, each mapped linearly onto the latest one.
#pragma once

#include <span>

#include "forecast/members/fitter.hpp"

namespace emmsp::forecasting {

/// Takes requests and not rows, so that `tune` can try many windows at one origin.
void fit_classic(Fitter& fitter, std::span<const Request> requests, const FitVisitor& visit);

}  // namespace emmsp::forecasting
