// Special days that the history has shown only once.
#pragma once

#include <vector>

#include "forecast/dates/departures.hpp"
#include "forecast/dates/stretches.hpp"

namespace emmsp::forecasting {

/// Adds the working days that depart far, and the same way as the first of the `dates`, if they may
/// well come again. The stretches must be days.
void add_lone_dates(const DateSpans& stretches, Departures& departures,
                    std::vector<DateEffect>& dates);

}  // namespace emmsp::forecasting
