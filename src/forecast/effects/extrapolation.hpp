// How far a factor's effect goes on where its coming values lie outside its history.
#pragma once

#include <vector>

#include "forecast/effects/posterior.hpp"

namespace emmsp::forecasting {

/// Moves the series' far values out from the bounds at which they were held, as far as the slopes
/// of their factors are known. Returns the variance that this guess adds to the effects, for each
/// position from the training's end on, or nothing if no value is far.
std::vector<double> extrapolate_factors(Basis& basis, const Posterior& posterior);

}  // namespace emmsp::forecasting
