// The HTML reports, and the results that each one draws. Nothing here calls a model or reads a
// file. A figure that is unknown is NaN, and a page leaves it out.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emmsp/results.hpp"
#include "grid/timed_panel.hpp"
#include "report/page.hpp"

namespace emmsp::pages {

/// What every page shows. The other results refer to a series by its index in `series`.
struct PageBasics {
  std::string title{};  ///< The user's, or empty.
  std::string unit{};   ///< Likewise.
  std::string file{};
  std::string_view model{};
  std::string version{};
  std::span<const grid::TimedSeries> series{};
  std::vector<std::size_t> largest{};  ///< The series that have a result, the largest first.
  std::vector<std::size_t> flagged{};  ///< Those with a warning, the most important first.
  std::size_t failed = 0;
  std::vector<std::string> failures{};
  std::vector<std::string> notes{};
  report::Facts reading{};

  /// The few series that get charts, which keeps the page of a large file under 2 MB.
  [[nodiscard]] std::vector<std::size_t> charted() const;
};

/// The headline statistic of a forecast's whole horizon.
struct Headline {
  double value = NAN;
  double low = NAN;
  double high = NAN;
  /// The same statistic `lag` points earlier, which is a whole number of the longest period.
  double before = NAN;
  std::size_t lag = 0;
  double actual = NAN;
};

/// How far some forecasts missed the values that are known.
struct Accuracy {
  std::size_t forecasts = 0;
  double mae = NAN;
  double share = NAN;           ///< The absolute errors as a share of the actual values.
  double headline_share = NAN;  ///< The same for each forecast's headline statistic.
  double coverage = NAN;        ///< The share of the values inside the interval.
};

/// All that a page shows of one series' forecast.
struct SeriesDetail {
  const grid::TimedSeries* source = nullptr;
  std::span<const Factor> factors{};
  Summary::Statistic statistic{};  ///< Of the headline.
  double level = 0;                ///< Of the headline's interval, and of each forecast's first.

  Forecast steps{};
  std::vector<double> actual{};  ///< What happened at each step, or empty if nothing is known.
  Forecast rows{};               ///< As the command writes them: the steps, or their summaries.
  std::vector<double> actual_rows{};
  Headline headline{};

  Accuracy backtest{};  ///< Of the latest forecasts that could have been made, end to end.
  Accuracy baseline{};  ///< At the same origins, of repeating the last `baseline_period` points.
  std::size_t baseline_period = 1;
  Accuracy outcome{};  ///< Of this forecast, against `actual`.

  std::vector<Cause> causes{};  ///< The largest first.
  /// For each factor, the positions where it marks an event. There are none unless it is a flag.
  std::vector<std::vector<std::size_t>> factor_events{};
  std::vector<Match> windows{};  ///< Each has a slope and an intercept, whatever the model.
};

/// One series' line in the tables of a forecast's page.
struct SeriesOverview {
  enum class Warning { none, missed, shifted, ended_early, stalled, rises, falls, too_short };

  Headline headline{};
  double share = NAN;  ///< Of the total.
  Warning warning = Warning::none;
};

struct TotalDetail : SeriesDetail {
  std::size_t members = 0;
  double sum_of_members = NAN;  ///< Of their own headlines, if those can be added up.
  bool omits_factors = false;
};

struct ForecastResults : PageBasics {
  std::map<std::size_t, SeriesDetail> details{};  ///< Of the charted series.
  /// The rest is filled in only if there are several series.
  std::vector<SeriesOverview> overviews{};
  std::size_t skipped = 0;  ///< The smallest series, which were not forecast to save time.
  std::size_t surveyed = 0;
  bool has_shares = false;
  std::optional<TotalDetail> total{};
};

/// The chosen model's backtest on one series, or on all of them together.
struct BacktestOverview {
  enum class Weakness { none, baseline_is_better, narrow_intervals };

  std::size_t origins = 0;
  double mae = NAN;
  double wape = NAN;  ///< In percent, as are the next two.
  double bias = NAN;
  double coverage = NAN;        ///< Of the first interval.
  std::string_view baseline{};  ///< The one with the least error, or empty.
  double excess = NAN;          ///< How much larger the error is than that one's, as a share.
  Weakness warning = Weakness::none;
};

/// Each model's scores, as the command writes them.
struct ScoreTable {
  std::vector<std::vector<report::Cell>> rows{};
  std::vector<report::BarGroup> coverage{};  ///< For each model, a percentage at each level.
};

/// One forecast of a backtest. It has no bounds if no interval was asked for.
struct PastForecast {
  std::size_t origin = 0;
  bool is_summary = false;
  std::vector<std::size_t> positions{};
  std::vector<double> actual{};
  std::vector<double> values{};
  std::vector<double> lower{};
  std::vector<double> upper{};
};

struct BacktestDetail {
  Backtest breakdown{};
  ScoreTable scores{};
  std::vector<PastForecast> latest{};  ///< They do not overlap.
};

struct BacktestResults : PageBasics {
  std::vector<double> levels{};
  std::optional<Summary> summary{};
  bool has_baselines = false;
  std::vector<std::string> score_columns{};
  std::vector<BacktestOverview> overviews{};
  std::map<std::size_t, BacktestDetail> details{};  ///< Of the charted series.
  /// The rest is filled in only if there are several series.
  BacktestOverview pooled{};
  std::size_t wins = 0;  ///< Series on which the chosen model beat every baseline.
  ScoreTable means{};
};

std::string draw(const ForecastResults& results);
std::string draw(const BacktestResults& results);
std::string draw(const PageBasics& basics, std::span<const Tuning> tunings);

/// Positions `from` to `to`, as far as there are values.
inline std::vector<double> part_of(std::span<const double> values, std::size_t from,
                                   std::size_t to) {
  return {values.begin() + std::min(from, values.size()),
          values.begin() + std::min(to, values.size())};
}

/// How much larger `now` is, as a share of `before`. NaN where signs make that meaningless.
inline double relative_change(double now, double before) {
  return before > 0 && now >= 0 ? now / before - 1 : NAN;
}

}  // namespace emmsp::pages
