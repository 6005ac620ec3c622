// emmsp: forecasts of any time series, with no training.
//
// Each call takes any number of series, and is fastest when given all of them at once. A series'
// result does not depend on the others or on the threads. A series that fails says why in its
// result; a bad option or a failing machine throws emmsp::Error. Kokkos is started when first
// needed, unless the host program has started it. Any thread may call, also several at once.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emmsp/error.hpp"
#include "emmsp/input.hpp"
#include "emmsp/results.hpp"

namespace emmsp {

EMMSP_API std::vector<Forecast> forecast(std::span<const Series> series,
                                         const Options& options = {});

/// Forecasts one series, and throws Error if it fails.
EMMSP_API Forecast forecast(const Series& series, const Options& options = {});

/// Forecasts a panel. It gives the same numbers as the calls above, with far fewer allocations.
EMMSP_API PanelForecast forecast_panel(const Panel& panel, const Options& options = {});

/// The same flat result for series that differ in more than their values, such as in frequency.
EMMSP_API PanelForecast forecast_panel(std::span<const Series> series, const Options& options = {});

/// Gathers what a table's series can teach each other: the effects of their factors and holidays,
/// and their yearly cycle. Give it to the other calls as Options::pool. The pool is a view, so the
/// series' values, factors and ids must outlive it. It serves any origin from the values before
/// that origin's time, and does its work when a call first needs it.
EMMSP_API std::shared_ptr<const Pool> learn_pool(std::span<const Series> series);

/// The ascending indices of the series that the pool reads. They follow from each series' id, first
/// time, frequency and factor names. Any subset that has them all gives the same pool, in any
/// order.
EMMSP_API std::vector<std::size_t> pool_sample(std::span<const Series> series);

/// Lists the `top` most similar windows behind each member of the forecast.
EMMSP_API std::vector<Matches> matches(std::span<const Series> series, const Options& options = {},
                                       int top = 10);

/// Says what each series' forecast is made of. It serves the automatic model and its families.
EMMSP_API std::vector<Explanation> explain(std::span<const Series> series,
                                           const Options& options = {});

/// Forecasts from past origins, each from the values before it alone, and scores the forecasts.
EMMSP_API std::vector<Backtest> backtest(std::span<const Series> series,
                                         const Options& options = {},
                                         const BacktestOptions& backtest_options = {});

/// Backtests the classic model over window lengths. Options::model, window and levels play no part.
EMMSP_API std::vector<Tuning> tune(std::span<const Series> series, const Options& options = {},
                                   const TuneOptions& tune_options = {});

/// The periods that a forecast of `series` would be given. It never starts Kokkos.
EMMSP_API std::vector<int> find_periods(const Series& series);

/// How many steps it would have, and so how far its factors must reach. Nor does this start Kokkos.
EMMSP_API int find_horizon(const Series& series, const Options& options = {});

/// The first `points` values of one of its factors, with the gaps filled as Factor::fill says.
/// Those before the factor's first value may stay NaN. Nor does this start Kokkos.
EMMSP_API std::vector<double> fill_factor(const Series& series, std::size_t factor,
                                          std::size_t points);

/// Throw Error if an option or a list of periods is bad. The calls above check both themselves;
/// these let a program refuse before it reads its data.
EMMSP_API void validate(const Options& options);
EMMSP_API void validate_periods(std::span<const int> periods);

/// "auto", "analog", "structural", "classic", "seasonal-naive" or "naive".
EMMSP_API std::string_view model_name(Model model);

/// Says what Kokkos is to be started with. It has no effect once Kokkos runs.
EMMSP_API void set_resources(const Resources& resources);

/// The library's version, such as "1.0.0".
EMMSP_API std::string version();

}  // namespace emmsp
