// Draws bar charts and histograms.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/plot.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

constexpr int longest_category = 44;

AxisRange extent_of(const std::vector<BarGroup>& groups, bool log) {
  AxisRange extent{.log = log};
  for (const BarGroup& group : groups) extent.include(group.values);
  return extent;
}

// A bar starts at zero, or on a log axis somewhat below the smallest value.
Scale bar_scale(Axis axis, const std::vector<BarGroup>& groups, double margin) {
  AxisRange extent = extent_of(groups, axis.log);
  if (axis.log) extent.include(extent.low / 2);
  axis.from_zero = true;
  return {axis, extent, margin};
}

std::string rectangle(const Box& box, std::string_view css_class, std::size_t group) {
  return fmt::format(R"(<path class="{} {}" d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z"/>)", css_class,
                     color_class(next_color, group), box.left, box.top, box.right, box.bottom,
                     box.left);
}

void list_groups(const std::vector<BarGroup>& groups, Plot& plot) {
  for (std::size_t g = 0; g < groups.size(); ++g) {
    plot.add_to_legend(groups[g].name, "bar " + color_class(next_color, g));
  }
}

std::vector<BarGroup> count_into_bins(const Histogram& chart, const Scale& x, int bins) {
  std::vector<BarGroup> counts;
  for (const BarGroup& group : chart.groups) {
    counts.push_back({group.name, std::vector<double>(bins)});
    for (const double value : group.values) {
      const double share = x.share(value);
      if (std::isnan(share)) continue;
      ++counts.back().values[std::clamp(static_cast<int>(share * bins), 0, bins - 1)];
    }
  }
  return counts;
}

}  // namespace

std::string draw_chart(const BarChart& chart) {
  const double thickness = chart.groups.size() > 1 ? 15 : 17;
  constexpr double label_height = 20;
  const double pitch = label_height + thickness * static_cast<double>(chart.groups.size()) + 4;
  const bool has_label = !chart.value.label.empty();
  Plot plot(static_cast<int>(pitch * static_cast<double>(chart.categories.size())) +
                (has_label ? 56 : 36),
            has_label);
  const Scale scale = bar_scale(chart.value, chart.groups, 0.12);
  plot.draw_x_axis(scale, chart.value.label, true);
  list_groups(chart.groups, plot);
  const double base = plot.box().x(chart.value.log ? 0 : scale.share(0));
  Box row = plot.box();
  for (std::size_t c = 0; c < chart.categories.size(); ++c, row.top = row.bottom) {
    row.bottom = row.top + pitch;
    plot.draw_text(row.left, row.top + 14, "name", shorten(chart.categories[c], longest_category));
    std::string hover = printable(shorten(chart.categories[c], 120));
    for (std::size_t g = 0; g < chart.groups.size(); ++g) {
      const BarGroup& group = chart.groups[g];
      const double end = c < group.values.size() ? row.x(scale.share(group.values[c])) : NAN;
      if (std::isnan(end)) continue;
      const double top = row.top + label_height + thickness * static_cast<double>(g);
      const std::string value = short_number(group.values[c]);
      plot.draw(rectangle({base, end, top, top + thickness - 2}, "bar", g));
      plot.draw_text(std::max(base, end), top + thickness / 2 + 3, "after", value);
      hover += hover_line(group.name, value);
    }
    plot.add_hover(row, hover);
  }
  return plot.figure(chart.title, chart.caption);
}

std::string draw_chart(const Histogram& chart) {
  const int bins = std::clamp(chart.bins, 1, 400);
  const Scale x(chart.x, extent_of(chart.groups, chart.x.log), 0.01);
  const std::vector<BarGroup> counts = count_into_bins(chart, x, bins);
  const Scale y = bar_scale({.log = chart.log_counts, .whole = true}, counts, 0.03);
  Plot plot(300, true, y, "Count");
  plot.draw_x_axis(x, chart.x.label, false);
  list_groups(counts, plot);
  const Box& box = plot.box();
  for (int bin = 0; bin < bins; ++bin) {
    const double from = static_cast<double>(bin) / bins;
    const double to = (bin + 1.0) / bins;
    std::string hover =
        position_name(chart.x, x.value_at(from)) + " to " + short_number(x.value_at(to));
    for (std::size_t g = 0; g < counts.size(); ++g) {
      const double count = counts[g].values[bin];
      hover += hover_line(counts[g].name, short_number(count));
      if (count == 0) continue;
      // One sample still shows.
      const double top = std::min(box.y(y.share(count)), box.bottom - 1);
      plot.draw(rectangle({box.x(from) + 0.5, box.x(to) - 0.5, top, box.bottom},
                          counts.size() > 1 ? "bar sheer" : "bar", g));
    }
    plot.add_hover({box.x(from), box.x(to), box.top, box.bottom}, hover);
  }
  return plot.figure(chart.title, chart.caption);
}

}  // namespace emmsp::report
