#pragma once

#include <vector>

#include "forecast/model/fitter.hpp"

namespace emmsp::forecasting {

/// What the structural member finds that one more unit of each factor adds, at the end of a job
/// that has factors. In the caller's units.
std::vector<double> structural_factor_effects(Fitter& fitter, int job);

}  // namespace emmsp::forecasting
