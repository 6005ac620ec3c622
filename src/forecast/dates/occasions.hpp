// Finds the occasions of a series: the holidays that it is told of, and the dates that it shows.
#pragma once

#include <vector>

#include "calendar/holidays.hpp"
#include "forecast/dates/departures.hpp"
#include "forecast/dates/stretches.hpp"

namespace emmsp::forecasting {

/// Adds and fits an effect that all holidays share, and each one's difference from that. So a
/// holiday that has seldom or never been seen borrows from the others. The same goes for the days
/// beside them.
void add_holidays(const calendar::Holidays& holidays, const DateSpans& stretches,
                  Departures& departures, std::vector<DateEffect>& occasions);

/// Adds and fits the dates whose effect is too strong and regular for chance, the greatest first.
void add_recurring_dates(const DateSpans& stretches, bool are_logarithms, Departures& departures,
                         std::vector<DateEffect>& occasions);

/// Occasions overlap and lie side by side, so each is fitted again a few times.
void refit_all(Departures& departures, std::vector<DateEffect>& occasions, int sweeps);

}  // namespace emmsp::forecasting
