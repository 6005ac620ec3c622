#include "commands/pages/close_look.hpp"

#include <algorithm>
#include <utility>

#include "commands/pages/values.hpp"
#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands::pages {
namespace {

constexpr int windows_shown = 5;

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

}  // namespace

Summary::Statistic headline_statistic(const Options& options) {
  return options.summary ? options.summary->statistic : Summary::Statistic::mean;
}

double headline_level(const Options& options) {
  return options.levels.empty() ? 80 : options.levels.front();
}

Precedent::Precedent(std::span<const double> values, const Outcome& outcome,
                     Summary::Statistic statistic) {
  const std::size_t horizon = outcome.horizon;
  const std::size_t period = longest_period_within(outcome, values.size());
  lag = (horizon + period - 1) / period * period;
  if (lag <= values.size()) value = statistic_of(values.last(lag).first(horizon), statistic);
}

void Misses::add(const Prediction& prediction, Summary::Statistic statistic) {
  std::vector<double> values(prediction.values.begin(), prediction.values.end());
  const double points_before = points_;
  for (std::size_t h = 0; h < values.size(); ++h) {
    const double actual = prediction.actual[h];
    if (std::isnan(actual - values[h])) {
      values[h] = NAN;
      continue;
    }
    ++points_;
    errors_ += std::abs(actual - values[h]);
    sizes_ += std::abs(actual);
    covered_ +=
        !prediction.lower.empty() && prediction.lower[h] <= actual && actual <= prediction.upper[h];
  }
  forecasts_ += points_ > points_before;
  const double actual = statistic_of(prediction.actual, statistic);
  const double error = std::abs(statistic_of(values, statistic) - actual);
  if (std::isnan(error)) return;
  headline_errors_ += error;
  headline_sizes_ += std::abs(actual);
}

CloseLook::CloseLook(const grid::TimedSeries& timed, const Series& view, Options options,
                     std::vector<double> actual_values, std::size_t series_on_page)
    : source(timed),
      series(view),
      statistic(headline_statistic(options)),
      level(headline_level(options)),
      actual(std::move(actual_values)) {
  const std::span<const Series> one(&series, 1);
  options.summary.reset();
  options.quantiles.clear();
  if (options.levels.empty()) options.levels = {level};
  steps = forecast(one, options).front();
  if (!steps.error.empty()) return;
  series.horizon = steps.horizon;
  series.summary_step = 0;
  precedent = Precedent(source.values, steps, statistic);
  const Interval& range = steps.intervals.front();
  if (!actual.empty()) {
    since.add(
        {.actual = actual, .values = steps.values, .lower = range.lower, .upper = range.upper},
        statistic);
  }

  options.levels = {level};
  Options summarized = options;
  summarized.summary = Summary{statistic};
  const Forecast whole = forecast(series, summarized);
  headline = whole.values.front();
  headline_low = whole.intervals.front().lower.front();
  headline_high = whole.intervals.front().upper.front();

  try_past_origins(options, series_on_page);
  const Model model = options.model;
  const bool has_analogs = model == Model::automatic || model == Model::analog;
  if (has_analogs || model == Model::structural) causes = explain(one, options).front().causes;
  if (has_analogs || model == Model::classic)
    windows = matches(one, options, windows_shown).front().windows;
}

void CloseLook::try_past_origins(const Options& options, std::size_t series_on_page) {
  const std::size_t horizon = steps.values.size();
  // A total may begin with gaps.
  const auto first = std::find_if_not(source.values.begin(), source.values.end(),
                                      [](double value) { return std::isnan(value); });
  const int origins = origins_to_try(source.values.end() - first, horizon, series_on_page);
  if (origins == 0) return;
  repeated = longest_period_within(steps, steps.origin - origins * horizon);
  const auto score = [&](const Prediction& prediction) {
    past.add(prediction, statistic);
    std::vector<double> copy(prediction.values.size());
    for (std::size_t h = 0; h < copy.size(); ++h) {
      const std::size_t ahead = position_in_whole(prediction, h) - prediction.origin;
      copy[h] = source.values[prediction.origin - repeated + ahead % repeated];
    }
    repeating.add({.actual = prediction.actual, .values = copy}, statistic);
  };
  backtest({&series, 1}, options,
           {.origins = {.count = origins}, .baselines = false, .on_prediction = score});
}

}  // namespace emmsp::commands::pages
