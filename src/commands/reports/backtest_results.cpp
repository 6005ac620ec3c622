// Works out what the report of backtest shows.
#include <algorithm>

#include "commands/reports/basics.hpp"
#include "commands/reports/reports.hpp"
#include "commands/reports/statistics.hpp"
#include "commands/scores.hpp"
#include "commands/survey.hpp"
#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

using pages::BacktestOverview;

BacktestOverview overview_of(std::span<const Score> scores, std::span<const double> levels) {
  const Score& chosen = scores.front();
  BacktestOverview overview{chosen.origins, chosen.mae, chosen.wape, chosen.bias};
  if (!chosen.coverage.empty()) {
    overview.coverage = chosen.coverage[0];
    if (overview.coverage < levels[0] - 30)
      overview.warning = BacktestOverview::Weakness::narrow_intervals;
  }
  const auto best = std::min_element(scores.begin() + 1, scores.end(),
                                     [](const Score& a, const Score& b) { return a.mae < b.mae; });
  if (best == scores.end()) return overview;
  overview.baseline = model_name(best->model);
  overview.excess = pages::relative_change(chosen.mae, best->mae);
  if (overview.excess > 0.25) overview.warning = BacktestOverview::Weakness::baseline_is_better;
  return overview;
}

/// Each model's scores over the given series, in which a series counts by its size.
std::vector<Score> pooled_scores(std::span<const Backtest> backtests,
                                 std::span<const std::size_t> series) {
  std::vector<Score> scores = backtests[series.front()].scores;
  for (Score& score : scores)
    score = {.model = score.model, .coverage = std::vector<double>(score.coverage.size())};
  Score& chosen = scores.front();
  double size = 0;
  double count = 0;
  for (const std::size_t i : series) {
    const std::vector<Score>& own = backtests[i].scores;
    if (!std::isfinite(own[0].mae)) continue;
    ++count;
    for (std::size_t m = 0; m < own.size(); ++m) scores[m].mae += own[m].mae;
    for (std::size_t l = 0; l < chosen.coverage.size(); ++l)
      chosen.coverage[l] += (own[0].coverage[l] - chosen.coverage[l]) / count;
    // The scores give the mean |actual|, unless the forecast was perfect or every value was 0.
    if (const double own_size = 100 * own[0].mae / own[0].wape; std::isnormal(own_size)) {
      size += own_size;
      chosen.bias += own[0].bias * own_size;
    }
  }
  chosen.wape = 100 * chosen.mae / size;
  chosen.bias /= size;
  return scores;
}

pages::ScoreTable score_table_of(const std::vector<ScoreRow>& rows, const Options& options,
                                 const ExtraScores& extras) {
  pages::ScoreTable table;
  for (const ScoreRow& row : rows) {
    std::vector<report::Cell>& cells = table.rows.emplace_back(1, model_name(row.model));
    cells.insert(cells.end(), row.figures.begin(), row.figures.end());
    const auto end = row.figures.end() - std::ssize(extras);
    table.coverage.push_back(
        {std::string(model_name(row.model)), {end - std::ssize(options.levels), end}});
  }
  return table;
}

/// Some of the backtest's own origins: far enough apart not to overlap, and few enough for a chart
/// to show each step.
Origins origins_to_draw(const Origins& origins, const Backtest& result) {
  constexpr int most_points = 360;
  const std::int64_t stride = origins.stride != 0 ? origins.stride : result.horizon;
  const std::int64_t every = (result.horizon + stride - 1) / stride;
  const std::int64_t held =
      (static_cast<std::int64_t>(result.scores.front().origins) + every - 1) / every;
  const std::int64_t wanted = std::clamp<std::int64_t>(most_points / (every * stride), 3, 40);
  return {static_cast<int>(std::clamp<std::int64_t>(held, 1, wanted)),
          static_cast<int>(every * stride)};
}

/// A backtest keeps no forecasts, so this makes the latest of them again.
std::vector<pages::PastForecast> latest_forecasts(Series series, Options options,
                                                  const Origins& origins, const Backtest& result) {
  series.periods = result.periods;
  series.horizon = result.horizon;
  if (!options.levels.empty()) options.levels = {options.levels.front()};
  options.quantiles.clear();
  std::vector<pages::PastForecast> forecasts;
  const auto keep = [&](const Prediction& one) {
    const auto copy = [](std::span<const double> from) {
      return pages::part_of(from, 0, SIZE_MAX);
    };
    forecasts.push_back({one.origin,
                         one.stride > 1,
                         {},
                         copy(one.actual),
                         copy(one.values),
                         copy(one.lower),
                         copy(one.upper)});
    for (std::size_t h = 0; h < one.values.size(); ++h)
      forecasts.back().positions.push_back(position_in_whole(one, h));
  };
  backtest(
      {&series, 1}, options,
      {.origins = origins_to_draw(origins, result), .baselines = false, .on_prediction = keep});
  return forecasts;
}

/// The hierarchy lists its totals a level at a time.
std::vector<pages::BacktestLevel> levels_of(const Survey& survey, std::span<const Backtest> totals,
                                            std::span<const double> interval_levels) {
  const auto& all = survey.hierarchy.totals();
  std::vector<pages::BacktestLevel> levels;
  for (std::size_t t = 0; t < totals.size();) {
    pages::BacktestLevel level{survey.level_of(all[t])};
    std::vector<std::size_t> scored;
    for (const unsigned summed = all[t].summed; t < totals.size() && all[t].summed == summed; ++t) {
      if (totals[t].scores.empty() || !std::isfinite(totals[t].scores.front().mae)) continue;
      scored.push_back(t);
      level.totals.emplace_back(all[t].id, overview_of(totals[t].scores, interval_levels));
    }
    if (scored.empty()) continue;
    level.pooled = overview_of(pooled_scores(totals, scored), interval_levels);
    levels.push_back(std::move(level));
  }
  return levels;
}

/// Whether the scored rows are those that the library would give for one series, so that charts can
/// be made from a second backtest of it.
bool rows_can_be_charted(const Settings& settings) {
  const PlanOptions& plan = settings.plan;
  return plan.multiply.empty() && !plan.has_gap() && (!plan.statistic || settings.options.summary);
}

}  // namespace

std::string backtest_page(const Dataset& dataset, Options options, const Settings& settings,
                          std::span<const Backtest> backtests, std::span<const Backtest> totals) {
  if (settings.plan.totals && options.point == Point::automatic) options.point = Point::mean;
  const auto outcome_of = [&](std::size_t i) -> const Outcome& { return backtests[i]; };
  const auto columns = names_of(score_columns(options.levels, settings.scores));
  pages::BacktestResults results{page_basics(dataset, options.model, settings.caption, outcome_of),
                                 options.levels,
                                 settings.plan.statistic,
                                 settings.backtest.baselines,
                                 {columns.begin() + 1, columns.end()}};
  results.overviews.resize(dataset.size());
  std::vector<double> importance(dataset.size(), NAN);
  for (const std::size_t i : results.largest) {
    const BacktestOverview overview = overview_of(backtests[i].scores, options.levels);
    if (overview.warning != BacktestOverview::Weakness::none) importance[i] = overview.mae;
    results.wins += overview.excess < 0;
    results.overviews[i] = overview;
  }
  results.flagged = largest_first(importance);

  BacktestOptions with_breakdown = settings.backtest;
  with_breakdown.breakdown = true;
  for (const std::size_t i : results.charted()) {
    const Series& series = dataset.series()[i];
    const Backtest& result = backtests[i];
    pages::BacktestDetail& detail = results.details[i] = {
        result, score_table_of(score_rows(result, settings.scores), options, settings.scores)};
    if (!rows_can_be_charted(settings)) continue;
    if (result.stretches.empty())
      detail.breakdown = backtest({&series, 1}, options, with_breakdown).front();
    detail.latest = latest_forecasts(series, options, settings.backtest.origins, result);
  }
  if (!totals.empty()) results.hierarchy = levels_of(*settings.survey, totals, options.levels);
  if (dataset.size() > 1 && !results.largest.empty()) {
    results.pooled = overview_of(pooled_scores(backtests, results.largest), options.levels);
    MeanScores means;
    for (const Backtest& result : backtests) means.add(score_rows(result, settings.scores));
    results.means = score_table_of(means.rows(), options, settings.scores);
  }
  return pages::draw(results);
}

}  // namespace emmsp::commands
