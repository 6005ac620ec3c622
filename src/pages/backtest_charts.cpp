// The charts of one series' backtest.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "pages/phrases.hpp"
#include "pages/sections.hpp"
#include "pages/time_axis.hpp"

namespace emmsp::pages {
namespace {

using Style = report::Line::Style;

report::Axis error_axis(const std::string& unit) {
  return {.label = "Mean absolute error" + aside(unit), .from_zero = true};
}

// A line for each model, the chosen one's the boldest.
std::vector<report::Line> model_lines(const BacktestDetail& detail, const std::vector<double>& x,
                                      std::vector<double> Score::*errors) {
  std::vector<report::Line> lines;
  for (const Score& score : detail.breakdown.scores) {
    const Style style = x.size() <= 14 ? Style::marked : lines.empty() ? Style::solid : Style::thin;
    lines.push_back({detail.scores.coverage.at(lines.size()).name, x, score.*errors, style});
  }
  return lines;
}

}  // namespace

report::LineChart forecasts_over_actuals(const BacktestResults& results, std::size_t i) {
  const grid::TimedSeries& source = results.series[i];
  const BacktestDetail& detail = results.details.at(i);
  report::Line summaries{.name = "Actual", .style = Style::marked, .color = report::ink_color};
  report::Line forecasts{.name = "Forecasts", .color = 0};
  const bool has_range = !results.levels.empty();
  report::Band range{.name = has_range ? fmt::format("{}% range", results.levels.front()) : ""};
  const auto add_point = [&](double x, double value, double low, double high) {
    forecasts.x.push_back(x);
    forecasts.y.push_back(value);
    range.low.push_back(low);
    range.high.push_back(high);
  };
  std::vector<report::Span> starts;
  for (const PastForecast& past : detail.latest) {
    const std::size_t count = past.values.size();
    const double start = time_place(past.origin) - 0.5;
    if (count > 1) {
      add_point(start, NAN, NAN, NAN);  // This breaks the line between two forecasts.
      starts.push_back({.from = start, .to = start});
    }
    if (count == 1 || past.is_summary) forecasts.style = Style::marked;
    for (std::size_t h = 0; h < count; ++h) {
      add_point(time_place(past.positions[h]), past.values[h], has_range ? past.lower[h] : NAN,
                has_range ? past.upper[h] : NAN);
      if (!past.is_summary) continue;
      summaries.x.push_back(forecasts.x.back());
      summaries.y.push_back(past.actual[h]);
    }
  }

  const std::size_t end = source.values.size();
  const auto first_origin =
      static_cast<std::size_t>(forecasts.x.empty() ? end : forecasts.x.front());
  const std::size_t first =
      first_origin - std::min<std::size_t>(first_origin, detail.breakdown.horizon);
  report::LineChart chart{
      .title = "The latest forecasts over the actual values",
      .caption = starts.empty()
                     ? ""
                     : "Each forecast starts at a dashed line, and knew no value after it.",
      .x = time_axis(source, first, end - 1),
      .y = {.label = results.unit},
      .lines = {summaries, forecasts},
      .spans = starts};
  if (summaries.x.empty()) {
    chart.lines[0] = {"Actual", time_places(first, end - first), part_of(source.values, first, end),
                      Style::solid, report::ink_color};
  }
  range.x = forecasts.x;
  if (has_range) chart.bands = {range};
  return chart;
}

report::LineChart error_by_step(const BacktestDetail& detail, const std::string& unit) {
  const Backtest& backtest = detail.breakdown;
  const std::size_t count = backtest.scores.front().mae_by_step.size();
  return {
      .title = "Error by horizon",
      .x = {.label = std::cmp_equal(count, backtest.horizon) ? "Points ahead" : "Summaries ahead",
            .whole = true},
      .y = error_axis(unit),
      .lines = model_lines(detail, time_places(0, count), &Score::mae_by_step)};
}

report::LineChart error_over_time(const grid::TimedSeries& source, const BacktestDetail& detail,
                                  const std::string& unit) {
  const Backtest& backtest = detail.breakdown;
  std::vector<double> places;
  places.reserve(backtest.stretches.size());
  for (const std::size_t origin : backtest.stretches) places.push_back(time_place(origin));
  return {
      .title = "Error over time",
      .caption = "Each point is an origin, or in a long backtest the mean of neighbouring ones.",
      .x = time_axis(source, backtest.stretches.front(), backtest.stretches.back()),
      .y = error_axis(unit),
      .lines = model_lines(detail, places, &Score::mae_by_stretch)};
}

}  // namespace emmsp::pages
