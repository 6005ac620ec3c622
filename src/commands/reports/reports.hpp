// The HTML reports. The code in reports/ works out what each shows, and src/pages draws that.
#pragma once

#include <span>
#include <string>

#include "commands/dataset.hpp"
#include "commands/plan/plan_forecast.hpp"
#include "commands/settings.hpp"
#include "emmsp/results.hpp"

namespace emmsp::commands {

/// The one total that a page leads with when --totals was not given: that of the largest group of
/// series with the same times and horizon. There is none if those are under half of the series, or
/// if the file holds several quantities for each id.
std::shared_ptr<const Survey> survey_for_page(const Dataset& dataset, const Settings& settings);

/// Shows the `plan`, which is empty for one series with no option of a plan. It forecasts again,
/// explains and backtests the series that it charts, which moves Options::progress. If the
/// dataset's file has `uncut` series, it shows what really happened.
std::string forecast_page(const Dataset& dataset, const Options& options, const Settings& settings,
                          PlanForPage plan);

/// `totals` has one for each total of the survey's hierarchy, or is empty without --totals.
std::string backtest_page(const Dataset& dataset, Options options, const Settings& settings,
                          std::span<const Backtest> backtests, std::span<const Backtest> totals);

std::string tune_page(const Dataset& dataset, const Caption& caption,
                      std::span<const Tuning> tunings);

}  // namespace emmsp::commands
