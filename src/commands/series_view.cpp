#include "commands/series_view.hpp"

#include <algorithm>
#include <cmath>

#include "commands/horizon.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {

Series view_of(const grid::TimedSeries& source, const std::string& frequency,
               const Settings& settings) {
  const calendar::Timeline& timeline = source.timeline;
  Series series{.values = source.values, .periods = settings.periods};
  series.name_position = [&timeline](std::size_t point) {
    return (timeline.has_stamps() ? "" : "point ") +
           timeline.format(timeline.step_of_point(static_cast<std::int64_t>(point)));
  };
  if (!timeline.has_stamps()) {
    const std::int64_t step = std::max<std::int64_t>(timeline.number(1) - timeline.number(0), 1);
    series.first_step = calendar::floor_div(timeline.number(0), step);
    return series;
  }
  const auto time_at = [&timeline](std::size_t point) {
    return Time(
        std::chrono::microseconds(timeline.time_of_point(static_cast<std::int64_t>(point))));
  };
  if (timeline.is_evenly_spaced()) {
    series.start = time_at(0);
  } else {
    series.time_at = time_at;
    // With closed times, the points are no longer a frequency apart, and the periods are shorter.
    const calendar::Seasons seasons = timeline.seasons();
    if (seasons.periods != calendar::seasons(timeline.frequency()).periods) {
      if (!series.periods) series.periods = seasons.periods;
      return series;
    }
  }
  series.frequency = frequency;
  return series;
}

void count_horizon(const Settings& settings, const grid::TimedSeries& source, Series& series) {
  if (settings.horizon_length) series.horizon = steps_within(*settings.horizon_length, source);
  if (settings.has_plan() || !settings.plan.until.empty()) {
    if (const int points = points_to_end(settings, source); points > 0) series.horizon = points;
  }
  if (settings.summary_length) series.summary_step = steps_in_run(*settings.summary_length, source);
}

int list_coming_steps(const Settings& settings, grid::TimedSeries& source, Series& series) {
  using Count = calendar::Timeline::Count;
  calendar::Timeline& timeline = source.timeline;
  const int horizon = find_horizon(series, settings.options);
  // Days, opening hours and a summary's runs are measured on the local clock.
  const PlanOptions& plan = settings.plan;
  const bool counts_points =
      std::max(series.summary_step, plan.summary_points) > 1 || !plan.until.empty() ||
      (!plan.period.empty() && !settings.given.contains("horizon")) ||
      (settings.horizon_length && (!settings.horizon_is_elapsed || timeline.grid().open));
  timeline.list_coming_steps(std::ssize(source.values), horizon,
                             counts_points ? Count::points : Count::steps);
  series.coming_points = timeline.coming_points();
  return coming_points_of(series, settings.options);
}

int coming_points_of(const Series& series, const Options& options) {
  return series.coming_points.empty() ? find_horizon(series, options)
                                      : std::ranges::max(series.coming_points) + 1;
}

void bridge_clock_changes(const grid::TimedSeries& source, int points,
                          std::vector<double>& factor) {
  const std::int64_t origin = std::ssize(source.values);
  const std::int64_t end = std::min<std::int64_t>(origin + points, std::ssize(factor));
  const auto bridge = [&](std::int64_t point, std::int64_t neighbour) {
    if (std::isnan(factor[point]) && source.timeline.is_skipped(point))
      factor[point] = factor[neighbour];
  };
  for (std::int64_t point = origin; point < end; ++point) bridge(point, point - 1);
  for (std::int64_t point = end - 2; point >= origin; --point) bridge(point, point + 1);
  if (end < origin + points) return;
  factor.resize(end);
  factor.resize(std::max(end, origin + std::ssize(source.timeline.coming_points())), factor.back());
}

}  // namespace emmsp::commands
