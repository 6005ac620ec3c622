// The HTML reports. Each stays under 2 MB, by charting only a few series of a large file.
#pragma once

#include <span>
#include <string>

#include "commands/commands.hpp"
#include "commands/dataset.hpp"
#include "commands/settings.hpp"
#include "emmsp/results.hpp"

namespace emmsp::commands {

/// Forecasts the series itself, and looks closer at those that it charts. Options::progress hears
/// of that. If the dataset's file has `uncut` series, it draws what really happened.
std::string forecast_page(const Dataset& dataset, const Options& options, const Caption& caption);

std::string backtest_page(const Dataset& dataset, const Options& options,
                          const BacktestCommand& command, std::span<const Backtest> backtests);

std::string tune_page(const Dataset& dataset, const Caption& caption,
                      std::span<const Tuning> tunings);

}  // namespace emmsp::commands
