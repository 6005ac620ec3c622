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
#include <utility>
#include <vector>

#include "emmsp/results.hpp"
#include "grid/timed_panel.hpp"
#include "plan/estimates.hpp"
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

/// What the forecast would be under other coming values of one factor of numbers, by second runs.
struct FactorResponse {
  std::size_t factor = 0;
  double usual_change = NAN;  ///< A round number about as large as the factor's own changes.
  double effect = NAN;        ///< Of a rise by that much, on the mean of the steps.
  std::vector<double> factor_means{};  ///< Ascending, or empty if the curve was not worked out.
  std::vector<double> forecast_means{};
};

/// All that a page shows of one series' forecast, or of a total's.
struct SeriesDetail {
  const grid::TimedSeries* source = nullptr;
  std::span<const Factor> factors{};
  plan::Statistic statistic{};  ///< Of the headline.
  double level = 0;             ///< Of the headline's interval, and of each forecast's first.

  Forecast steps{};
  std::vector<double> actual{};  ///< What happened at each step, or empty if nothing is known.
  Forecast rows{};               ///< As the command writes them: the steps, or their summaries.
  std::vector<double> actual_rows{};
  Headline headline{};
  /// The times of a headline that is of calendar periods, and not of just the steps.
  std::optional<plan::Run> periods{};

  bool is_tested = true;  ///< False for a plan's figures, which a page does not backtest.
  Accuracy backtest{};    ///< Of the latest forecasts that could have been made, end to end.
  Accuracy baseline{};    ///< At the same origins, of repeating the last `baseline_period` points.
  std::size_t baseline_period = 1;
  Accuracy outcome{};  ///< Of this forecast, against `actual`.

  std::vector<Cause> causes{};              ///< What matters most in this horizon first.
  std::vector<FactorResponse> responses{};  ///< Likewise.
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

/// A series or a total of a plan. It has no cases if it has no result.
struct PlanNode {
  std::string id{};
  std::vector<std::string> level{};  ///< The id columns that a total does not sum over.
  std::size_t members = 1;
  plan::RowEstimates whole{};  ///< One run over all the coming rows.
  double earlier = NAN;        ///< Its statistic a year or a few cycles earlier.
  std::int64_t steps_to_earlier = 0;
  // The rest is filled in only for the node that leads the page.
  plan::RowEstimates rows{};  ///< As the command writes them.
  std::vector<double> earlier_rows{};
  plan::RowEstimates steps{};  ///< The latest and the coming ones.
};

/// The command's own figures.
struct Plan {
  plan::Statistic statistic{};  ///< Of each node's `whole`.
  std::vector<std::string> case_names{};
  std::vector<PlanNode> series{};
  std::optional<PlanNode> top{};      ///< The total of all.
  std::vector<PlanNode> subtotals{};  ///< From the top down.
};

/// A page's table of a plan's rows stops after so many.
inline constexpr std::size_t most_plan_rows = 400;

/// How many past points a forecast's chart shows. The forecast takes a fifth to a third of the
/// width, unless it is very short.
inline std::size_t points_charted(std::size_t horizon, std::size_t period) {
  return std::max({(horizon > 48 ? 2 : 4) * horizon, 3 * period, std::size_t{36}});
}

struct ForecastResults : PageBasics {
  std::map<std::size_t, SeriesDetail> details{};  ///< Of the charted series.
  /// The rest is filled in only if there are several series, or options of a plan.
  Plan plan{};
  std::optional<SeriesDetail> lead{};  ///< Of the total of all, or of the only series.
  double level = 0;
  bool has_plan_options = false;
  bool has_summary = false;
  bool earlier_is_year = false;
  bool adds_medians = false;  ///< The total is a sum of medians, and far from what is expected.
  std::optional<calendar::Frequency> period{};  ///< Of the rows, if they are calendar periods.
  std::string multiplier{};
  std::vector<SeriesOverview> overviews{};
  bool has_shares = false;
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
  std::vector<PastForecast> latest{};  ///< They do not overlap. Empty if there are no charts.
};

/// The totals that sum over the same id columns.
struct BacktestLevel {
  std::vector<std::string> columns{};  ///< Those that are not summed over.
  BacktestOverview pooled{};
  std::vector<std::pair<std::string, BacktestOverview>> totals{};
};

struct BacktestResults : PageBasics {
  std::vector<double> levels{};
  std::optional<plan::Statistic> statistic{};
  bool has_baselines = false;
  std::vector<std::string> score_columns{};
  std::vector<BacktestOverview> overviews{};
  std::map<std::size_t, BacktestDetail> details{};  ///< Of the charted series.
  /// The rest is filled in only if there are several series.
  BacktestOverview pooled{};
  std::size_t wins = 0;  ///< Series on which the chosen model beat every baseline.
  ScoreTable means{};
  std::vector<BacktestLevel> hierarchy{};  ///< From the top down. Empty without totals.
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
