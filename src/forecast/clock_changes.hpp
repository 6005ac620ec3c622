// Forecasts during which the clocks change. The models see evenly spaced local times, which keeps
// the daily cycle in place, and each step then takes the forecast of its own local time.
#pragma once

#include <span>

#include "emmsp/results.hpp"

namespace emmsp::forecasting {

bool has_coming_points(std::span<const Series> series);

/// Whether a series' forecast has a value for each run of steps, and not for each step.
bool is_summarized(const Series& series, const Options& options);

/// forecast_panel() for series of which some have Series::coming_points.
PanelForecast forecast_over_clock_changes(std::span<const Series> series, const Options& options);

}  // namespace emmsp::forecasting
