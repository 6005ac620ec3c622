#include "commands/reports/series_detail.hpp"

#include <algorithm>
#include <utility>

#include "commands/reports/responses.hpp"
#include "commands/reports/statistics.hpp"
#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

using pages::part_of;

/// Adds up the errors of forecasts at the steps whose actual value is known.
struct ErrorSums {
  void add(const Prediction& prediction) {
    std::vector<double> values(prediction.values.begin(), prediction.values.end());
    const double points_before = points;
    for (std::size_t h = 0; h < values.size(); ++h) {
      const double actual = prediction.actual[h];
      if (std::isnan(actual - values[h])) {
        values[h] = NAN;
        continue;
      }
      ++points;
      errors += std::abs(actual - values[h]);
      sizes += std::abs(actual);
      covered += !prediction.lower.empty() && prediction.lower[h] <= actual &&
                 actual <= prediction.upper[h];
    }
    forecasts += points > points_before;
    const double actual = statistic_of(prediction.actual, statistic);
    const double error = std::abs(statistic_of(values, statistic) - actual);
    if (std::isnan(error)) return;
    headline_errors += error;
    headline_sizes += std::abs(actual);
  }

  [[nodiscard]] pages::Accuracy accuracy() const {
    return {forecasts, errors / points, errors / sizes, headline_errors / headline_sizes,
            covered / points};
  }

  plan::Statistic statistic;
  std::size_t forecasts = 0;
  double points = 0, errors = 0, sizes = 0, covered = 0, headline_errors = 0, headline_sizes = 0;
};

std::size_t longest_period_within(const Outcome& outcome, std::size_t points) {
  std::size_t longest = 1;
  for (const int period : outcome.periods) {
    if (std::cmp_less_equal(period, points)) longest = period;
  }
  return longest;
}

// An origin costs a search of the history, and a fit for each step.
int origins_to_try(std::size_t points, std::size_t horizon, std::size_t series_on_page) {
  constexpr std::size_t budget = 2'000'000;
  const std::size_t affordable = budget / series_on_page / (points + 1500 * horizon);
  return static_cast<int>(
      std::min(std::clamp<std::size_t>(affordable, 3, 20), points / 2 / horizon));
}

void add_backtest(const Series& series, const Options& options, std::size_t series_on_page,
                  pages::SeriesDetail& detail) {
  const std::span<const double> history = detail.source->values;
  const std::size_t horizon = detail.steps.values.size();
  const int origins = origins_to_try(history.size(), horizon, series_on_page);
  if (origins == 0) return;
  const std::size_t period =
      longest_period_within(detail.steps, detail.steps.origin - origins * horizon);
  ErrorSums model{detail.statistic}, baseline{detail.statistic};
  const auto score = [&](const Prediction& prediction) {
    model.add(prediction);
    std::vector<double> repeated(prediction.values.size());
    for (std::size_t h = 0; h < repeated.size(); ++h) {
      const std::size_t ahead = position_in_whole(prediction, h) - prediction.origin;
      repeated[h] = history[prediction.origin - period + ahead % period];
    }
    baseline.add({.actual = prediction.actual, .values = repeated});
  };
  backtest({&series, 1}, options,
           {.origins = {.count = origins}, .baselines = false, .on_prediction = score});
  detail.backtest = model.accuracy();
  detail.baseline = baseline.accuracy();
  detail.baseline_period = period;
}

/// Where a factor differs from its median, if it does so rarely enough to be a flag for events.
std::vector<std::size_t> event_positions(std::span<const double> factor, std::size_t end) {
  std::vector<double> sorted = part_of(factor, 0, end);
  const std::size_t points = sorted.size();
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  if (sorted.empty()) return {};
  const bool is_mostly_empty = 2 * sorted.size() < points;
  const auto usual = sorted.begin() + std::ssize(sorted) / 2;
  std::nth_element(sorted.begin(), usual, sorted.end());
  std::vector<std::size_t> positions;
  for (std::size_t t = 0; t < std::min(end, factor.size()); ++t) {
    if (is_mostly_empty ? !std::isnan(factor[t]) : std::abs(factor[t] - *usual) > 0)
      positions.push_back(t);
  }
  if (100 * positions.size() > 15 * points) positions.clear();
  return positions;
}

void add_explanation(const Series& series, const Options& options, pages::SeriesDetail& detail) {
  detail.causes = explain({&series, 1}, options).front().causes;
  std::ranges::stable_sort(detail.causes, std::greater(), [](const Cause& cause) {
    const double size = std::abs(cause.value);
    return std::pair(cause.kind == Cause::Kind::shift ? size : cause.importance, size);
  });
  if (detail.causes.empty()) return;
  for (const Factor& factor : series.factors) {
    detail.factor_events.push_back(
        event_positions(factor.values, detail.steps.origin + detail.steps.horizon));
  }
}

/// Only the classic model fits a line from each window to the latest one. For the other models,
/// the line is the one that matches their means and standard deviations.
void add_matches(const Series& series, const Options& options, pages::SeriesDetail& detail) {
  constexpr int windows_shown = 5;
  detail.windows = matches({&series, 1}, options, windows_shown).front().windows;
  const std::size_t origin = detail.steps.origin;
  for (Match& match : detail.windows) {
    if (!std::isnan(match.slope)) continue;
    const std::vector<double> past = part_of(detail.source->values, match.start, match.end);
    const std::vector<double> latest = part_of(detail.source->values, origin - past.size(), origin);
    const double deviation = deviation_of_real(past);
    match.slope = deviation > 0 ? deviation_of_real(latest) / deviation : 1;
    match.intercept = mean_of_real(latest) - match.slope * mean_of_real(past);
  }
}

void add_actuals(pages::SeriesDetail& detail) {
  const Forecast& rows = detail.rows;
  const auto first_step = [&](std::size_t row) -> std::size_t {
    return detail.source->timeline.row_index(rows.origin, row, rows.stride) - rows.origin;
  };
  for (std::size_t row = 0; row < rows.values.size(); ++row) {
    detail.actual_rows.push_back(statistic_of(
        part_of(detail.actual, first_step(row), first_step(row + 1)), detail.statistic));
  }
  detail.outcome = accuracy_of(detail);
}

/// The options for a headline, which is one statistic of the whole horizon with one interval. They
/// are the user's summary and first level, or else the mean and 80%.
Options headline_options(Options options) {
  options.summary =
      Summary{options.summary ? options.summary->statistic : Summary::Statistic::mean};
  options.levels = {headline_level(options)};
  options.quantiles.clear();
  options.parts = false;
  return options;
}

/// The range is that of `whole`, and the figure is made of the rows.
pages::Headline headline_of(const Forecast& whole, const pages::SeriesDetail& detail) {
  const std::span<const double> history = detail.source->values, rows = detail.rows.values;
  const std::size_t horizon = whole.horizon;
  const std::size_t period = longest_period_within(whole, history.size());
  const std::size_t lag = (horizon + period - 1) / period * period;
  double value = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::size_t steps =
        row + 1 < rows.size() ? detail.rows.stride : horizon - row * detail.rows.stride;
    value += rows[row] * (detail.statistic == plan::Statistic::sum
                              ? 1
                              : static_cast<double>(steps) / static_cast<double>(horizon));
  }
  return {.value = detail.statistic == plan::Statistic::max ? whole.values.front() : value,
          .low = whole.intervals.front().lower.front(),
          .high = whole.intervals.front().upper.front(),
          .before = lag <= history.size()
                        ? statistic_of(history.last(lag).first(horizon), detail.statistic)
                        : NAN,
          .lag = lag,
          .actual = statistic_of(detail.actual, detail.statistic)};
}

}  // namespace

pages::Accuracy accuracy_of(const pages::SeriesDetail& detail) {
  if (detail.actual.size() != detail.steps.values.size()) return {};
  const Interval& interval = detail.steps.intervals.front();
  ErrorSums sums{detail.statistic};
  sums.add({.actual = detail.actual,
            .values = detail.steps.values,
            .lower = interval.lower,
            .upper = interval.upper});
  return sums.accuracy();
}

pages::SeriesDetail series_detail(const grid::TimedSeries& source, const Series& series,
                                  const Options& options, std::vector<double> actual,
                                  std::size_t series_on_page) {
  const Options of_headline = headline_options(options);
  pages::SeriesDetail detail{
      .source = &source,
      .factors = series.factors,
      .statistic = static_cast<plan::Statistic>(of_headline.summary.value_or(Summary{}).statistic),
      .level = of_headline.levels.front(),
      .actual = std::move(actual)};
  const bool has_analogs = options.model == Model::automatic || options.model == Model::analog;
  const bool is_explained = has_analogs || options.model == Model::structural;
  Options of_steps = of_headline;
  of_steps.summary.reset();
  Options of_chart = of_steps;
  if (!options.levels.empty()) of_chart.levels = options.levels;
  of_chart.parts = is_explained;
  detail.steps = forecast({&series, 1}, of_chart).front();
  if (!detail.steps.error.empty()) return detail;

  Options of_rows = of_headline;
  of_rows.summary = options.summary;
  // Only a page's leading series gets a table of its rows.
  detail.rows = options.summary && series_on_page == 1 ? forecast(series, of_rows) : detail.steps;
  add_actuals(detail);

  Series whole = series;
  whole.horizon = detail.steps.horizon;
  whole.summary_step = 0;
  // Among several series, the headline is the plan's.
  if (series_on_page == 1) detail.headline = headline_of(forecast(whole, of_headline), detail);
  add_backtest(whole, of_steps, series_on_page, detail);
  if (is_explained) {
    add_explanation(whole, of_steps, detail);
    detail.responses = factor_responses(series, of_steps, detail, series_on_page == 1 ? 3 : 1);
  }
  if (has_analogs || options.model == Model::classic) add_matches(whole, of_steps, detail);
  return detail;
}

}  // namespace emmsp::commands
