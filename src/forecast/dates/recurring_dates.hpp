// Finds the dates that a series shows, such as every 25 December or each month's last Friday.
#pragma once

#include <vector>

#include "forecast/dates/departures.hpp"
#include "forecast/dates/stretches.hpp"

namespace emmsp::forecasting {

/// Fits the dates whose effect is too strong and regular for chance, the greatest first. Less is
/// asked of them if the series is known to keep holidays.
std::vector<DateEffect> find_recurring_dates(const DateSpans& stretches, bool are_logarithms,
                                             bool keeps_holidays, Departures& departures);

}  // namespace emmsp::forecasting
