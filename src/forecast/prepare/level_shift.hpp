// The automatic model expects a jump in the last few points to revert, so its user is warned.
#pragma once

#include "forecast/prepare/notes.hpp"
#include "forecast/prepare/prepared.hpp"

namespace emmsp::forecasting {

void warn_of_level_shift(const Prepared& data, int period, const Notes& notes);

}  // namespace emmsp::forecasting
