// The chart of a forecast, and the marks on it.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/wording.hpp"
#include "pages/sections.hpp"
#include "pages/time_axis.hpp"

namespace emmsp::pages {
namespace {

using report::Line;
using report::Mark;

constexpr std::size_t most_bands = 4;
constexpr std::size_t most_marks = 200;
constexpr int day_color = 2;
constexpr int factor_color = 3;
constexpr int shift_color = 6;

/// Adds a copy of `mark` for each run of consecutive positions, from `first` on.
void add_runs(Mark mark, std::span<const std::size_t> positions, std::size_t first,
              std::vector<Mark>& marks) {
  bool is_open = false;
  for (const std::size_t position : positions) {
    if (position < first) continue;
    const double place = time_place(position);
    if (is_open && marks.back().to == place - 0.5) {
      marks.back().to = place + 0.5;
      continue;
    }
    mark.from = place - 0.5;
    mark.to = place + 0.5;
    marks.push_back(mark);
    is_open = true;
  }
}

// Where names collide, the earlier mark's shows. So shifts come first, then the coming days, and
// then the past ones by the size of their effect.
std::vector<Mark> marks_of(const SeriesDetail& detail, std::size_t first) {
  std::vector<Mark> marks;
  for (const Cause& cause : detail.causes) {
    if (cause.kind == Cause::Kind::calendar || cause.kind == Cause::Kind::holiday) {
      add_runs({.name = capitalized(cause.name), .color = day_color}, cause.positions, first,
               marks);
    }
  }
  for (std::size_t f = 0; f < detail.factor_events.size(); ++f) {
    add_runs({.name = detail.factors[f].name, .color = factor_color}, detail.factor_events[f],
             first, marks);
  }
  std::stable_partition(marks.begin(), marks.end(), [&](const Mark& mark) {
    return mark.to > time_place(detail.steps.origin);
  });
  for (const Cause& cause : detail.causes) {
    if (cause.kind != Cause::Kind::shift || cause.positions.empty() ||
        cause.positions.front() < first)
      continue;
    const double place = time_place(cause.positions.front());
    marks.insert(marks.begin(), {"Level shift", place, place, shift_color});
  }
  marks.resize(std::min(marks.size(), most_marks));
  return marks;
}

}  // namespace

std::size_t first_charted(const Forecast& forecast) {
  const std::size_t period = forecast.periods.empty() ? 0 : forecast.periods.front();
  return forecast.origin -
         std::min(forecast.origin, points_charted(forecast.values.size(), period));
}

report::LineChart forecast_chart(const SeriesDetail& detail, std::string_view unit) {
  const Forecast& steps = detail.steps;
  const std::size_t first = first_charted(steps);
  const std::vector<double> future = time_places(steps.origin - 1, steps.values.size() + 1);
  // Starts at the last real value, so that the forecast joins the history.
  const auto joined = [&](std::vector<double> values) {
    values.insert(values.begin(), detail.source->values.back());
    return values;
  };
  report::LineChart chart{
      .title = "Recent history and the forecast",
      .x = time_axis(*detail.source, first, steps.origin + steps.values.size() - 1),
      .y = {.label = std::string(unit)},
      .spans = {{.from = future.front(), .to = future.front()}},
      .marks = marks_of(detail, first),
      .height = 320};
  chart.lines.push_back({"History", time_places(first, steps.origin - first),
                         part_of(detail.source->values, first, steps.origin), Line::Style::solid,
                         report::ink_color});
  if (!detail.actual.empty())
    chart.lines.push_back({"Actual", future, joined(detail.actual), Line::Style::solid, 1});
  chart.lines.push_back({"Forecast", future, joined(steps.values), Line::Style::solid, 0});
  std::map<double, const Interval*, std::greater<>> widest_first;
  for (const Interval& interval : steps.intervals) widest_first[interval.level] = &interval;
  for (const auto& [level, interval] : widest_first) {
    if (chart.bands.size() == most_bands) break;
    chart.bands.push_back({fmt::format("{}% range", level), future, joined(interval->lower),
                           joined(interval->upper)});
  }
  return chart;
}

}  // namespace emmsp::pages
