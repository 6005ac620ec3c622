// The reports of backtest and tune.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/columns.hpp"
#include "commands/pages.hpp"
#include "commands/series_page.hpp"
#include "commands/time_axis.hpp"
#include "emmsp/emmsp.hpp"
#include "report/scale.hpp"

namespace emmsp::commands {
namespace {

const report::Axis error_axis{.label = "Mean absolute error", .from_zero = true};

// A line for each model, the chosen one's the boldest.
std::vector<report::Line> model_lines(const Backtest& backtest, const std::vector<double>& x,
                                      std::vector<double> Score::*errors) {
  using Style = report::Line::Style;
  std::vector<report::Line> lines;
  for (const Score& score : backtest.scores) {
    const Style style = x.size() <= 30 ? Style::marked : lines.empty() ? Style::solid : Style::thin;
    lines.push_back({std::string(model_name(score.model)), x, score.*errors, style});
  }
  return lines;
}

report::LineChart error_by_step(const Backtest& backtest) {
  const std::size_t count = backtest.scores.front().mae_by_step.size();
  return {
      .title = "Error by horizon",
      .x = {.label = std::cmp_equal(count, backtest.horizon) ? "Points ahead" : "Summaries ahead",
            .whole = true},
      .y = error_axis,
      .lines = model_lines(backtest, time_places(0, count), &Score::mae_by_step)};
}

report::LineChart error_over_time(const grid::TimedSeries& source, const Backtest& backtest) {
  std::vector<double> places;
  places.reserve(backtest.stretches.size());
  for (const std::size_t origin : backtest.stretches)
    places.push_back(time_places(origin, 1).front());
  return {
      .title = "Error over time",
      .caption = "Each point is an origin, or in a long backtest the mean of neighbouring ones.",
      .x = time_axis(source, backtest.stretches.front(), backtest.stretches.back()),
      .y = error_axis,
      .lines = model_lines(backtest, places, &Score::mae_by_stretch)};
}

void add_scores(SeriesPage& page, const std::vector<ScoreRow>& rows, std::span<const double> levels,
                const ExtraScores& extras) {
  const Columns columns = score_columns(levels, extras);
  page.table({columns.begin() + 1, columns.end()});
  report::BarChart coverage{
      .title = "Coverage",
      .caption = "An honest 80% interval holds about 80% of the actual values.",
      .value = {.label = "Actual values inside the interval (%)"}};
  for (const double level : levels)
    coverage.categories.push_back(fmt::format("{}% interval", level));
  for (const ScoreRow& row : rows) {
    const std::vector<report::Cell> cells = score_cells("", row);
    page.row({cells.begin() + 1, cells.end()});
    const auto end = row.figures.end() - std::ssize(extras);
    coverage.groups.push_back(
        {std::string(model_name(row.model)), {end - std::ssize(levels), end}});
  }
  if (!levels.empty()) page.add(coverage);
}

const WindowScore& chosen_score(const Tuning& tuning) {
  return *std::find_if(tuning.scores.begin(), tuning.scores.end(),
                       [&](const WindowScore& score) { return score.window == tuning.chosen; });
}

report::LineChart error_by_window(const Tuning& tuning) {
  report::Line choose{.name = "First two thirds of the origins",
                      .style = report::Line::Style::marked};
  report::Line check{.name = "Last third", .style = report::Line::Style::marked};
  for (const WindowScore& score : tuning.scores) {
    choose.x.push_back(score.window);
    choose.y.push_back(score.mae_choose);
    check.y.push_back(score.mae_check);
  }
  check.x = choose.x;
  const double chosen = tuning.chosen;
  return {.title = "Error against window length",
          .caption =
              "The window is chosen on the earlier origins. The later ones show whether the choice "
              "holds.",
          .x = {.label = "Window length (points)", .whole = true},
          .y = {.label = error_axis.label},
          .lines = {choose, check},
          .spans = {{"Chosen", chosen, chosen}}};
}

}  // namespace

std::string backtest_page(const Dataset& dataset, const Options& options,
                          const BacktestCommand& command, std::span<const Backtest> backtests) {
  const ExtraScores& extras = command.scores;
  SeriesPage page("Backtest", fmt::format("model {}", model_name(options.model)), command.caption,
                  dataset, backtests);
  if (dataset.size() > 1) {
    page.heading("Means over the series");
    MeanScores means(extras);
    means.add(backtests);
    add_scores(page, means.rows(), options.levels, extras);
  }
  page.overview(score_columns(options.levels, extras), [&](std::size_t i) {
    page.row(score_cells(dataset.source(i).id, score_rows(backtests[i], extras).front()));
  });
  return page.finish([&](std::size_t i) {
    const Backtest& backtest = backtests[i];
    const Score& score = backtest.scores.front();
    page.highlights({{"Origins", std::to_string(score.origins)},
                     {"Horizon", std::to_string(backtest.horizon)},
                     {"Periods", periods_text(backtest.periods, " and ")},
                     {"Mean absolute error", report::short_number(score.mae)}});
    page.add(error_by_step(backtest));
    if (!backtest.stretches.empty()) page.add(error_over_time(dataset.source(i), backtest));
    add_scores(page, score_rows(backtest, extras), options.levels, extras);
  });
}

std::string tune_page(const Dataset& dataset, const Caption& caption,
                      std::span<const Tuning> tunings) {
  SeriesPage page("Tuning", "model classic", caption, dataset, tunings);
  const Columns labels = {"Series", "Chosen window", "Error when choosing", "Error when checked"};
  page.overview(labels, [&](std::size_t i) {
    const WindowScore& best = chosen_score(tunings[i]);
    page.row({dataset.source(i).id, best.window, best.mae_choose, best.mae_check});
  });
  return page.finish([&](std::size_t i) {
    const WindowScore& best = chosen_score(tunings[i]);
    page.highlights({{labels[1], std::to_string(best.window)},
                     {labels[2], report::short_number(best.mae_choose)},
                     {labels[3], report::short_number(best.mae_check)},
                     {"Horizon", std::to_string(tunings[i].horizon)}});
    page.add(error_by_window(tunings[i]));
  });
}

}  // namespace emmsp::commands
