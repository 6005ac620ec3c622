// The highest of several forecasts.
#pragma once

#include <span>

#include "emmsp/results.hpp"
#include "plan/distribution.hpp"

namespace emmsp::plan {

Distribution highest_of(std::span<const Distribution> steps, const StepCorrelations& correlations);

}  // namespace emmsp::plan
