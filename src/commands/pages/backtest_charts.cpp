#include "commands/pages/backtest_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/pages/phrases.hpp"
#include "commands/pages/time_axis.hpp"
#include "commands/pages/values.hpp"
#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands::pages {
namespace {

using Style = report::Line::Style;

report::Axis error_axis(const std::string& unit) {
  return {.label = "Mean absolute error" + aside(unit), .from_zero = true};
}

// A line for each model, the chosen one's the boldest.
std::vector<report::Line> model_lines(const Backtest& backtest, const std::vector<double>& x,
                                      std::vector<double> Score::*errors) {
  std::vector<report::Line> lines;
  for (const Score& score : backtest.scores) {
    const Style style = x.size() <= 14 ? Style::marked : lines.empty() ? Style::solid : Style::thin;
    lines.push_back({std::string(model_name(score.model)), x, score.*errors, style});
  }
  return lines;
}

// Every so many of the backtest's own origins: few enough for each step to be seen.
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

}  // namespace

report::LineChart forecasts_over_actuals(const grid::TimedSeries& source, Series series,
                                         Options options, const Origins& origins,
                                         const Backtest& result, const std::string& unit) {
  series.periods = result.periods;
  series.horizon = result.horizon;
  if (!options.levels.empty()) options.levels = {options.levels.front()};
  options.quantiles.clear();
  report::Line summaries{.name = "Actual", .style = Style::marked, .color = report::ink_color};
  report::Line forecasts{.name = "Forecasts", .color = 0};
  report::Band range{
      .name = options.levels.empty() ? "" : fmt::format("{}% range", options.levels.front())};
  std::vector<report::Span> starts;
  const auto collect = [&](const Prediction& prediction) {
    const std::size_t count = prediction.values.size();
    const auto add_point = [&](double x, double value, double low, double high) {
      forecasts.x.push_back(x);
      forecasts.y.push_back(value);
      range.low.push_back(low);
      range.high.push_back(high);
    };
    const double start = time_place(prediction.origin) - 0.5;
    if (count > 1) {
      add_point(start, NAN, NAN, NAN);  // Lifts the pen between two forecasts.
      starts.push_back({.from = start, .to = start});
    }
    if (count == 1 || prediction.stride > 1) forecasts.style = Style::marked;
    for (std::size_t h = 0; h < count; ++h) {
      const bool has_range = !prediction.lower.empty();
      add_point(time_place(position_in_whole(prediction, h)), prediction.values[h],
                has_range ? prediction.lower[h] : NAN, has_range ? prediction.upper[h] : NAN);
      if (prediction.stride == 1) continue;
      summaries.x.push_back(forecasts.x.back());
      summaries.y.push_back(prediction.actual[h]);
    }
  };
  backtest(
      {&series, 1}, options,
      {.origins = origins_to_draw(origins, result), .baselines = false, .on_prediction = collect});

  const std::size_t end = source.values.size();
  const auto first_origin =
      static_cast<std::size_t>(forecasts.x.empty() ? end : forecasts.x.front());
  const std::size_t first = first_origin - std::min<std::size_t>(first_origin, result.horizon);
  report::LineChart chart{
      .title = "The latest forecasts over the actual values",
      .caption = starts.empty()
                     ? ""
                     : "Each forecast starts at a dashed line, and knew no value after it.",
      .x = time_axis(source, first, end - 1),
      .y = {.label = unit},
      .lines = {summaries, forecasts},
      .spans = starts};
  if (summaries.x.empty()) {
    chart.lines[0] = {"Actual", time_places(first, end - first), part_of(source.values, first, end),
                      Style::solid, report::ink_color};
  }
  range.x = forecasts.x;
  if (!options.levels.empty()) chart.bands = {range};
  return chart;
}

report::LineChart error_by_step(const Backtest& backtest, const std::string& unit) {
  const std::size_t count = backtest.scores.front().mae_by_step.size();
  return {
      .title = "Error by horizon",
      .x = {.label = std::cmp_equal(count, backtest.horizon) ? "Points ahead" : "Summaries ahead",
            .whole = true},
      .y = error_axis(unit),
      .lines = model_lines(backtest, time_places(0, count), &Score::mae_by_step)};
}

report::LineChart error_over_time(const grid::TimedSeries& source, const Backtest& backtest,
                                  const std::string& unit) {
  std::vector<double> places;
  places.reserve(backtest.stretches.size());
  for (const std::size_t origin : backtest.stretches) places.push_back(time_place(origin));
  return {
      .title = "Error over time",
      .caption = "Each point is an origin, or in a long backtest the mean of neighbouring ones.",
      .x = time_axis(source, backtest.stretches.front(), backtest.stretches.back()),
      .y = error_axis(unit),
      .lines = model_lines(backtest, places, &Score::mae_by_stretch)};
}

}  // namespace emmsp::commands::pages
