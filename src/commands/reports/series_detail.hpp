// Works out what a report says about one series' forecast.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pages/pages.hpp"

namespace emmsp::commands {

/// That of a report's ranges: the user's first, or else 80%.
inline double headline_level(const Options& options) {
  return options.levels.empty() ? 80 : options.levels.front();
}

/// Of a detail's steps, against what is known of their actual values.
pages::Accuracy accuracy_of(const pages::SeriesDetail& detail);

/// Forecasts, explains and backtests a series. The backtest is shorter the longer the series and
/// its horizon are, and the more `series_on_page` there are. If `steps.error` is set, the rest is
/// empty. The result refers to `source` and to the factors of `series`.
pages::SeriesDetail series_detail(const grid::TimedSeries& source, const Series& series,
                                  const Options& options, std::vector<double> actual,
                                  std::size_t series_on_page);

}  // namespace emmsp::commands
