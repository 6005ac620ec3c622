// On fine data an occasion has a shape as well as a size: a holiday's load falls most in the
// morning.
#pragma once

#include <span>

#include "forecast/dates/departures.hpp"
#include "forecast/dates/stretches.hpp"

namespace emmsp::forecasting {

/// Adds each occasion's shape through the day to `sizes`, as far as it stands out from chance.
/// `departures` are by point, and are used up.
void add_profiles(std::span<const DateEffect> occasions, const DateSpans& stretches,
                  std::span<double> departures, std::span<double> sizes);

}  // namespace emmsp::forecasting
