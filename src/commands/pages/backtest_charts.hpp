// The charts of one series' backtest. `unit` is the user's, or empty.
#pragma once

#include <string>

#include "commands/dataset.hpp"
#include "report/chart.hpp"

namespace emmsp::commands::pages {

/// Makes the latest of a backtest's forecasts again, as far as they do not overlap, and draws them
/// over the actual values.
report::LineChart forecasts_over_actuals(const grid::TimedSeries& source, Series series,
                                         Options options, const Origins& origins,
                                         const Backtest& result, const std::string& unit);

/// These two need a backtest with its breakdown.
report::LineChart error_by_step(const Backtest& backtest, const std::string& unit);
report::LineChart error_over_time(const grid::TimedSeries& source, const Backtest& backtest,
                                  const std::string& unit);

}  // namespace emmsp::commands::pages
