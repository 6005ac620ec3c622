// A series' seasonal periods: as given, from its frequency, or detected in its values.
#pragma once

#include <array>
#include <vector>

#include "forecast/series/input.hpp"

namespace emmsp::forecasting {

/// The first and the second, in points. 0 stands for none.
using Periods = std::array<int, 2>;

/// Without the zeros, as the public results have them.
std::vector<int> listed(const Periods& periods);

/// Whether the periods come from the values, because neither the caller nor the calendar says.
bool needs_detection(const Input& input);

/// Detection reads only the values before position `end`. Throws Error if given periods are bad.
Periods periods_before(const Input& input, int end);

}  // namespace emmsp::forecasting
