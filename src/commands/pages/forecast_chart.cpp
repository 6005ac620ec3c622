// The chart of a forecast, and the marks on it.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/pages/phrases.hpp"
#include "commands/pages/sections.hpp"
#include "commands/pages/time_axis.hpp"
#include "commands/pages/values.hpp"

namespace emmsp::commands::pages {
namespace {

using report::Line;
using report::Mark;

constexpr std::size_t most_bands = 4;
constexpr std::size_t most_marks = 200;
constexpr int day_color = 2;
constexpr int factor_color = 3;
constexpr int shift_color = 6;

/// The runs of neighbours among ascending positions, from `first` on.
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

/// Where a factor is on, if it flags events and so mostly keeps one value.
std::vector<std::size_t> flagged_positions(std::span<const double> factor, std::size_t end) {
  std::vector<double> sorted = part_of(factor, 0, end);
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  if (sorted.empty()) return {};
  const auto usual = sorted.begin() + std::ssize(sorted) / 2;
  std::nth_element(sorted.begin(), usual, sorted.end());
  std::vector<std::size_t> positions;
  for (std::size_t t = 0; t < std::min(end, factor.size()); ++t) {
    if (std::abs(factor[t] - *usual) > 0) positions.push_back(t);
  }
  if (100 * positions.size() > 15 * sorted.size()) positions.clear();
  return positions;
}

// A shift's name has the first claim to room, then the coming days', then the largest effects'.
std::vector<Mark> marks_of(const CloseLook& look, std::size_t first) {
  std::vector<Cause> causes = look.causes;
  std::stable_sort(causes.begin(), causes.end(), [](const Cause& a, const Cause& b) {
    return std::abs(a.value) > std::abs(b.value);
  });
  std::vector<Mark> marks;
  for (const Cause& cause : causes) {
    if (cause.kind == Cause::Kind::calendar || cause.kind == Cause::Kind::holiday) {
      add_runs({.name = capitalized(cause.name), .color = day_color}, cause.positions, first,
               marks);
    }
  }
  for (const Factor& factor : look.series.factors) {
    if (causes.empty()) break;
    add_runs({.name = factor.name, .color = factor_color},
             flagged_positions(factor.values, look.steps.origin + look.steps.horizon), first,
             marks);
  }
  std::stable_partition(marks.begin(), marks.end(),
                        [&](const Mark& mark) { return mark.to > time_place(look.steps.origin); });
  for (const Cause& cause : causes) {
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

// The forecast takes a fifth to a third of the width, unless it is very short.
std::size_t first_charted(const Forecast& forecast) {
  const std::size_t horizon = forecast.values.size();
  const std::size_t period = forecast.periods.empty() ? 0 : forecast.periods.front();
  const std::size_t wanted =
      std::max({(horizon > 48 ? 2 : 4) * horizon, 3 * period, std::size_t{36}});
  return forecast.origin - std::min(forecast.origin, wanted);
}

report::LineChart forecast_chart(const CloseLook& look, std::string_view unit) {
  const Forecast& steps = look.steps;
  const std::size_t first = first_charted(steps);
  const std::vector<double> future = time_places(steps.origin - 1, steps.values.size() + 1);
  // Starts at the last real value, so that the forecast joins the history.
  const auto joined = [&](std::vector<double> values) {
    values.insert(values.begin(), look.source.values.back());
    return values;
  };
  report::LineChart chart{
      .title = "Recent history and the forecast",
      .x = time_axis(look.source, first, steps.origin + steps.values.size() - 1),
      .y = {.label = std::string(unit)},
      .spans = {{.from = future.front(), .to = future.front()}},
      .marks = marks_of(look, first),
      .height = 320};
  chart.lines.push_back({"History", time_places(first, steps.origin - first),
                         part_of(look.source.values, first, steps.origin), Line::Style::solid,
                         report::ink_color});
  if (!look.actual.empty())
    chart.lines.push_back({"Actual", future, joined(look.actual), Line::Style::solid, 1});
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

}  // namespace emmsp::commands::pages
