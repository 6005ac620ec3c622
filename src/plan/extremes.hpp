// The highest of several forecasts.
#pragma once

#include <span>

#include "plan/distribution.hpp"

namespace emmsp::plan {

/// The errors of neighbouring `steps` have the first correlation, and any two at least the second.
Distribution highest_of(std::span<const Distribution> steps, double of_neighbors, double shared);

}  // namespace emmsp::plan
