// The charts of the past windows that are most like the latest one.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "pages/phrases.hpp"
#include "pages/sections.hpp"
#include "pages/time_axis.hpp"

namespace emmsp::pages {
namespace {

using report::Line;
using report::LineChart;

std::vector<double> steps_from(double first, std::size_t count) {
  std::vector<double> steps(count);
  std::iota(steps.begin(), steps.end(), first);
  return steps;
}

LineChart overlay_chart(const SeriesDetail& detail, std::span<const Match> member,
                        std::string_view unit) {
  const grid::TimedSeries& source = *detail.source;
  const Forecast& forecast = detail.steps;
  const std::size_t window = member.front().end - member.front().start;
  const std::size_t horizon = forecast.values.size();
  const std::vector<double> latest =
      part_of(source.values, forecast.origin - window, forecast.origin);
  const double first_step = 1 - static_cast<double>(window);
  LineChart chart{
      .title = fmt::format("The closest past windows of {} ({})",
                           spoken_length(source, forecast.origin - window, window),
                           member.front().member),
      .caption =
          "Each is named by its start, and is shifted and scaled onto the latest window. What "
          "followed it lies right of the dashed line.",
      .x = {.label = "Points after the last value", .whole = true},
      .y = {.label = std::string(unit)},
      .spans = {{}}};
  for (const Match& match : member) {
    std::vector<double> scaled = part_of(source.values, match.start, match.end + horizon);
    for (double& value : scaled) value = match.slope * value + match.intercept;
    chart.lines.push_back({fmt::format("{} (r {:.3f})", spoken_time(source, match.start), match.r),
                           steps_from(first_step, window + horizon), scaled, Line::Style::thin,
                           match.rank});
  }
  std::vector<double> coming = forecast.values;
  coming.insert(coming.begin(), latest.back());
  chart.lines.push_back(
      {"Latest", steps_from(first_step, window), latest, Line::Style::solid, report::ink_color});
  chart.lines.push_back({"Forecast", steps_from(0, horizon + 1), coming, Line::Style::solid, 0});
  return chart;
}

LineChart history_chart(const grid::TimedSeries& source, std::span<const Match> member,
                        std::string_view unit) {
  const std::size_t points = source.values.size();
  LineChart chart{
      .title = member.empty() ? "The whole history" : "Where they lie in the whole history",
      .x = time_axis(source, 0, points - 1),
      .y = {.label = std::string(unit)},
      .height = 200};
  chart.lines.push_back({"", time_places(0, points), part_of(source.values, 0, points),
                         Line::Style::thin, report::ink_color});
  for (const Match& match : member) {
    chart.spans.push_back({spoken_time(source, match.start), time_place(match.start),
                           time_place(match.end - 1), match.rank});
  }
  return chart;
}

}  // namespace

void add_windows(const SeriesDetail& detail, std::string_view unit, std::size_t most_members,
                 report::Page& page) {
  std::span<const Match> rest = detail.windows;
  if (rest.empty()) page.add(history_chart(*detail.source, {}, unit));
  for (; !rest.empty() && most_members > 0; --most_members) {
    const auto end = std::find_if(rest.begin(), rest.end(), [&](const Match& match) {
      return match.member != rest.front().member;
    });
    const std::span<const Match> member(rest.begin(), end);
    page.add(overlay_chart(detail, member, unit));
    page.add(history_chart(*detail.source, member, unit));
    rest = rest.subspan(member.size());
  }
}

}  // namespace emmsp::pages
