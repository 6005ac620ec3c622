// Works out what a report says about one series' forecast.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pages/pages.hpp"

namespace emmsp::commands {

/// The options for a report's headline, which is one statistic of the whole horizon with one
/// interval. They are the user's summary and first level, or else the mean and 80%.
Options headline_options(Options options);

/// `whole` was forecast from `history` with headline_options(). `actual` may be empty.
pages::Headline headline_of(const Forecast& whole, std::span<const double> history,
                            std::span<const double> actual, Summary::Statistic statistic);

/// Forecasts, explains and backtests a series. The backtest is shorter the longer the series and
/// its horizon are, and the more `series_on_page` there are. If `steps.error` is set, the rest is
/// empty. The result refers to `source` and to the factors of `series`.
pages::SeriesDetail series_detail(const grid::TimedSeries& source, const Series& series,
                                  const Options& options, std::vector<double> actual,
                                  std::size_t series_on_page);

}  // namespace emmsp::commands
