// A series' seasonal periods: as given, or detected from the autocorrelation of its changes.
#pragma once

#include <vector>

#include "emmsp/input.hpp"

namespace emmsp::forecasting {

/// How many of the latest values detection reads.
inline constexpr int detection_span = 20'000;

/// Detection reads only the values before position `end`. Throws Error if given periods are bad.
std::vector<int> periods_before(const Series& series, int end);

}  // namespace emmsp::forecasting
