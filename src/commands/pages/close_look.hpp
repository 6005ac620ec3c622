// All that a report says about one series' forecast.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::commands::pages {

/// A report's headline is one statistic of the whole horizon: the user's summary, else the mean.
Summary::Statistic headline_statistic(const Options& options);

/// The level of the ranges in its sentences: the user's first, else 80.
double headline_level(const Options& options);

/// The headline statistic at the latest earlier time that lies alike in the longest period.
struct Precedent {
  Precedent() = default;
  Precedent(std::span<const double> values, const Outcome& outcome, Summary::Statistic statistic);

  std::size_t lag = 0;
  double value = NAN;  ///< NaN if the history is too short, or has too many gaps there.
};

/// Errors of forecasts against the values that are known. A figure without any is NaN.
class Misses {
 public:
  void add(const Prediction& prediction, Summary::Statistic statistic);

  [[nodiscard]] std::size_t forecasts() const { return forecasts_; }
  [[nodiscard]] double mean() const { return errors_ / points_; }
  [[nodiscard]] double share() const { return errors_ / sizes_; }  ///< Of the actual values.
  [[nodiscard]] double coverage() const { return covered_ / points_; }
  /// As `share`, for the statistic of each forecast's steps.
  [[nodiscard]] double headline_share() const { return headline_errors_ / headline_sizes_; }

 private:
  std::size_t forecasts_ = 0;
  double points_ = 0;
  double errors_ = 0;
  double sizes_ = 0;
  double covered_ = 0;
  double headline_errors_ = 0;
  double headline_sizes_ = 0;
};

struct CloseLook {
  /// Forecasts, explains and backtests a series. The backtest is shorter the longer the series
  /// and its horizon are, and the more `series_on_page` there are. If `steps.error` is set, the
  /// rest is empty.
  CloseLook(const grid::TimedSeries& timed, const Series& view, Options options,
            std::vector<double> actual_values, std::size_t series_on_page);

  const grid::TimedSeries& source;
  Series series;
  Summary::Statistic statistic;
  double level;
  std::vector<double> actual;  ///< As Actuals::after gives them.

  Forecast steps;  ///< Its first interval is at `level`.
  double headline = 0;
  double headline_low = 0;
  double headline_high = 0;
  Precedent precedent;

  Misses past;       ///< Of the latest forecasts that could have been made, end to end.
  Misses repeating;  ///< At the same origins, of repeating the last `repeated` points.
  std::size_t repeated = 1;
  Misses since;  ///< Of this forecast, against `actual`.

  std::vector<Cause> causes;
  std::vector<Match> windows;

 private:
  void try_past_origins(const Options& options, std::size_t series_on_page);
};

}  // namespace emmsp::commands::pages
