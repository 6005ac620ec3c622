#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "commands/pages.hpp"
#include "commands/series_page.hpp"
#include "commands/time_axis.hpp"
#include "emmsp/emmsp.hpp"
#include "report/scale.hpp"

namespace emmsp::commands {
namespace {

using report::Line;
using report::LineChart;

constexpr int windows_shown = 5;
constexpr std::size_t most_bands = 4;

std::vector<double> slice(const grid::TimedSeries& source, std::size_t from, std::size_t to) {
  const auto at = [&](std::size_t i) {
    return source.values.begin() + std::min(i, source.values.size());
  };
  return {at(from), at(to)};
}

// Starts at the last real value, so that the forecast joins the history.
std::vector<double> from_last_value(const grid::TimedSeries& source, std::vector<double> values) {
  values.insert(values.begin(), source.values.back());
  return values;
}

double mean_of_real(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return sum / count;
}

double deviation_of_real(std::vector<double> values) {
  const double mean = mean_of_real(values);
  for (double& value : values) value = (value - mean) * (value - mean);
  return std::sqrt(mean_of_real(values));
}

LineChart forecast_chart(const grid::TimedSeries& source, const Forecast& forecast) {
  const std::size_t horizon = forecast.values.size();
  const std::size_t period = forecast.periods.empty() ? 0 : forecast.periods.front();
  const std::size_t shown = std::min(forecast.origin, std::max({4 * horizon, 3 * period, 48UL}));
  const std::size_t first = forecast.origin - shown;
  const std::vector<double> future = time_places(forecast.origin - 1, horizon + 1);
  LineChart chart{.title = "Recent history and the forecast",
                  .x = time_axis(source, first, forecast.origin + horizon - 1),
                  .y = {.label = source.id}};
  chart.lines = {
      {"History", time_places(first, shown), slice(source, first, forecast.origin),
       Line::Style::solid, report::ink_color},
      {"Forecast", future, from_last_value(source, forecast.values), Line::Style::solid, 0}};
  std::map<double, const Interval*, std::greater<>> widest_first;
  for (const Interval& interval : forecast.intervals) widest_first[interval.level] = &interval;
  for (const auto& [level, interval] : widest_first) {
    if (chart.bands.size() == most_bands) break;
    chart.bands.push_back({fmt::format("{}% interval", level), future,
                           from_last_value(source, interval->lower),
                           from_last_value(source, interval->upper)});
  }
  chart.spans = {{.from = future.front(), .to = future.front()}};
  return chart;
}

// A past window and what followed it, brought to the level and size of the latest window.
std::vector<double> laid_over(const grid::TimedSeries& source, const Match& match,
                              const std::vector<double>& latest, std::size_t horizon) {
  double slope = match.slope;
  double intercept = match.intercept;
  if (std::isnan(slope)) {
    const std::vector<double> window = slice(source, match.start, match.end);
    const double deviation = deviation_of_real(window);
    slope = deviation > 0 ? deviation_of_real(latest) / deviation : 1;
    intercept = mean_of_real(latest) - slope * mean_of_real(window);
  }
  std::vector<double> values = slice(source, match.start, match.end + horizon);
  for (double& value : values) value = slope * value + intercept;
  return values;
}

std::vector<double> steps_from(double first, std::size_t count) {
  std::vector<double> steps(count);
  std::iota(steps.begin(), steps.end(), first);
  return steps;
}

LineChart overlay_chart(const grid::TimedSeries& source, const Forecast& forecast,
                        std::span<const Match> member) {
  const std::size_t window = member.front().end - member.front().start;
  const std::size_t horizon = forecast.values.size();
  const std::vector<double> latest = slice(source, forecast.origin - window, forecast.origin);
  const double first_step = 1 - static_cast<double>(window);
  LineChart chart{
      .title =
          fmt::format("The closest past windows of {} points ({})", window, member.front().member),
      .caption =
          "Each is named by its start, and is shifted and scaled onto the latest window. What "
          "followed it lies right of the dashed line.",
      .x = {.label = "Points after the last value", .whole = true},
      .y = {.label = source.id},
      .spans = {{}}};
  for (const Match& match : member) {
    chart.lines.push_back({fmt::format("{} (r {:.3f})", time_text(source, match.start), match.r),
                           steps_from(first_step, window + horizon),
                           laid_over(source, match, latest, horizon), Line::Style::thin,
                           match.rank});
  }
  chart.lines.push_back(
      {"Latest", steps_from(first_step, window), latest, Line::Style::solid, report::ink_color});
  chart.lines.push_back({"Forecast", steps_from(0, horizon + 1),
                         from_last_value(source, forecast.values), Line::Style::solid, 0});
  return chart;
}

LineChart history_chart(const grid::TimedSeries& source, std::span<const Match> member) {
  LineChart chart{
      .title = member.empty()
                   ? "The whole history"
                   : fmt::format("Where the windows of {} points lie in the whole history",
                                 member.front().end - member.front().start),
      .x = time_axis(source, 0, source.values.size() - 1),
      .y = {.label = source.id},
      .height = 220};
  chart.lines.push_back({"", time_places(0, source.values.size()),
                         slice(source, 0, source.values.size()), Line::Style::thin,
                         report::ink_color});
  for (const Match& match : member) {
    chart.spans.push_back({time_text(source, match.start), time_places(match.start, 1).front(),
                           time_places(match.end - 1, 1).front(), match.rank});
  }
  return chart;
}

std::vector<std::span<const Match>> by_member(std::span<const Match> windows) {
  std::vector<std::span<const Match>> members;
  while (!windows.empty()) {
    const auto end = std::find_if(windows.begin(), windows.end(), [&](const Match& match) {
      return match.member != windows.front().member;
    });
    members.push_back(windows.first(end - windows.begin()));
    windows = windows.subspan(members.back().size());
  }
  return members;
}

std::map<std::size_t, Matches> find_matches(const Dataset& dataset, const Options& options,
                                            const std::vector<std::size_t>& charted) {
  std::map<std::size_t, Matches> by_series;
  const Model model = options.model;
  if (model != Model::automatic && model != Model::analog && model != Model::classic)
    return by_series;
  std::vector<Series> series;
  series.reserve(charted.size());
  for (const std::size_t i : charted) series.push_back(dataset.series()[i]);
  std::vector<Matches> found = matches(series, options, windows_shown);
  for (std::size_t k = 0; k < charted.size(); ++k) by_series[charted[k]] = std::move(found[k]);
  return by_series;
}

report::Facts forecast_figures(const grid::TimedSeries& source, const Forecast& forecast) {
  const auto [lowest, highest] =
      std::minmax_element(forecast.values.begin(), forecast.values.end());
  return {
      {"Forecast from", time_text(source, forecast.origin)},
      {"Horizon", std::to_string(forecast.horizon)},
      {"Periods", periods_text(forecast.periods, " and ")},
      {"Last value", report::short_number(source.values.back())},
      {"Forecast range", report::short_number(*lowest) + " to " + report::short_number(*highest)}};
}

}  // namespace

std::string forecast_page(const Dataset& dataset, const Options& options, const Caption& caption) {
  Options of_steps = options;
  of_steps.summary.reset();
  const std::vector<Forecast> forecasts = forecast(dataset.series(), of_steps);
  SeriesPage page("Forecast", fmt::format("model {}", model_name(options.model)), caption, dataset,
                  std::span(forecasts));
  page.overview(
      {"Series", "Forecast from", "Points", "Last value", "First forecast", "Mean forecast"},
      [&](std::size_t i) {
        const grid::TimedSeries& source = dataset.source(i);
        page.row({source.id, time_text(source, forecasts[i].origin), source.values.size(),
                  source.values.back(), forecasts[i].values.front(),
                  mean_of_real(forecasts[i].values)});
      });
  std::map<std::size_t, Matches> found = find_matches(dataset, of_steps, page.charted());
  return page.finish([&](std::size_t i) {
    const grid::TimedSeries& source = dataset.source(i);
    page.highlights(forecast_figures(source, forecasts[i]));
    page.add(forecast_chart(source, forecasts[i]));
    const auto members = by_member(found[i].windows);
    if (members.empty()) page.add(history_chart(source, {}));
    for (const auto& member : members) {
      page.add(overlay_chart(source, forecasts[i], member));
      page.add(history_chart(source, member));
      if (dataset.size() > 1) break;  // Leaves room for more series.
    }
  });
}

}  // namespace emmsp::commands
