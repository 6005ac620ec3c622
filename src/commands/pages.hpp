// The HTML reports. Each stays under 2 MB, by charting only the first series of a large file.
#pragma once

#include <span>
#include <string>

#include "commands/dataset.hpp"
#include "commands/settings.hpp"
#include "emmsp/results.hpp"

namespace emmsp::commands {

/// Searches again, for the past windows behind the forecasts that it charts.
std::string forecast_page(const Dataset& dataset, const Options& options,
                          std::span<const Forecast> forecasts);

std::string backtest_page(const Dataset& dataset, const Options& options, const ExtraScores& extras,
                          std::span<const Backtest> backtests);

std::string tune_page(const Dataset& dataset, std::span<const Tuning> tunings);

}  // namespace emmsp::commands
