// The HTML reports. The code in reports/ works out what each shows, and src/pages draws that.
#pragma once

#include <span>
#include <string>

#include "commands/dataset.hpp"
#include "commands/settings.hpp"
#include "emmsp/results.hpp"

namespace emmsp::commands {

/// Forecasts the series itself, and explains and backtests those that it charts, which moves
/// Options::progress. If the dataset's file has `uncut` series, it shows what really happened.
std::string forecast_page(const Dataset& dataset, const Options& options, const Caption& caption);

std::string backtest_page(const Dataset& dataset, const Options& options, const Settings& settings,
                          std::span<const Backtest> backtests);

std::string tune_page(const Dataset& dataset, const Caption& caption,
                      std::span<const Tuning> tunings);

}  // namespace emmsp::commands
