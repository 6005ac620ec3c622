// Draws a line chart whose size does not depend on the number of points.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "report/plot.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

constexpr int most_hovers = 220;
constexpr std::size_t most_dots = 400;

struct PlotPoint {
  double x = 0;
  double y = 0;
};

// Of the points in each pixel column, the lowest and the highest: all that can be seen of them.
// A point with a NaN y stands for a gap.
class Decimator {
 public:
  void add(PlotPoint point) {
    if (std::floor(point.x) != column_) flush();
    column_ = std::floor(point.x);
    is_open_ = true;
    if (std::isnan(point.y)) return;
    if (!(low_.y <= point.y)) low_ = point;
    if (!(high_.y >= point.y)) high_ = point;
  }

  std::vector<PlotPoint> finish() {
    flush();
    return std::move(points_);
  }

 private:
  void flush() {
    if (!is_open_) return;
    points_.push_back(low_.x < high_.x ? low_ : high_);
    if (low_.x != high_.x) points_.push_back(low_.x < high_.x ? high_ : low_);
    low_ = high_ = gap;
    is_open_ = false;
  }

  static constexpr PlotPoint gap{0, std::numeric_limits<double>::quiet_NaN()};
  std::vector<PlotPoint> points_;
  double column_ = 0;
  bool is_open_ = false;
  PlotPoint low_ = gap;
  PlotPoint high_ = gap;
};

std::string path_data(const std::vector<PlotPoint>& points) {
  std::string data;
  bool pen_is_down = false;
  for (const PlotPoint& point : points) {
    // "h0" makes a point between two gaps visible.
    if (!std::isnan(point.y)) {
      data += pen_is_down ? fmt::format("L{:.1f} {:.1f}", point.x, point.y)
                          : fmt::format("M{:.1f} {:.1f}h0", point.x, point.y);
    }
    pen_is_down = !std::isnan(point.y);
  }
  return data;
}

std::optional<std::size_t> index_of(const std::vector<double>& xs, double x) {
  const auto found = std::lower_bound(xs.begin(), xs.end(), x);
  if (found == xs.end() || *found != x) return std::nullopt;
  return found - xs.begin();
}

Scale x_scale(const LineChart& chart) {
  AxisRange extent{.log = chart.x.log};
  bool has_dots = false;
  for (const Line& line : chart.lines) {
    extent.include(line.x);
    has_dots |= line.style == Line::Style::marked || line.style == Line::Style::dots;
  }
  for (const Band& band : chart.bands) extent.include(band.x);
  return {chart.x, extent, has_dots ? 0.015 : 0};
}

Scale y_scale(const LineChart& chart) {
  AxisRange extent{.log = chart.y.log};
  for (const Line& line : chart.lines) extent.include(line.y);
  for (const Band& band : chart.bands) {
    extent.include(band.low);
    extent.include(band.high);
  }
  return {chart.y, extent, 0.05};
}

class LinePainter {
 public:
  explicit LinePainter(const LineChart& chart)
      : chart_(chart),
        x_(x_scale(chart)),
        y_(y_scale(chart)),
        plot_(chart.height, !chart.x.label.empty(), y_, chart.y.label) {}

  std::string paint() {
    plot_.draw_x_axis(x_, chart_.x.label, false);
    for (const Mark& mark : chart_.marks) draw_mark(mark);
    for (const Band& band : chart_.bands) draw_band(band);
    for (std::size_t i = 0; i < chart_.lines.size(); ++i) draw_line(chart_.lines[i], i);
    for (const Band& band : chart_.bands) {
      const bool is_outermost = &band == &chart_.bands.front() && chart_.bands.size() > 1;
      plot_.add_to_legend(band.name,
                          (is_outermost ? "band outer " : "band ") + color_class(band.color));
    }
    for (const Span& span : chart_.spans) draw_span(span);
    add_hovers();
    return plot_.figure(chart_.title, chart_.caption);
  }

 private:
  [[nodiscard]] double pixel(double x) const { return plot_.box().x(x_.share(x)); }

  [[nodiscard]] std::vector<PlotPoint> points(const std::vector<double>& xs,
                                              const std::vector<double>& ys) const {
    Decimator thinner;
    for (std::size_t i = 0; i < std::min(xs.size(), ys.size()); ++i) {
      const double x = pixel(xs[i]);
      if (!std::isnan(x)) thinner.add({x, plot_.box().y(y_.share(ys[i]))});
    }
    return thinner.finish();
  }

  void draw_band(const Band& band) {
    const std::vector<PlotPoint> high = points(band.x, band.high);
    const std::vector<PlotPoint> low = points(band.x, band.low);
    const auto is_gap = [](const PlotPoint& point) { return std::isnan(point.y); };
    std::string data;
    // A closed shape for each stretch between gaps.
    for (auto top = high.begin(), bottom = low.begin(); top != high.end() && bottom != low.end();) {
      const auto top_end = std::find_if(top, high.end(), is_gap);
      const auto bottom_end = std::find_if(bottom, low.end(), is_gap);
      std::vector<PlotPoint> outline(top, top_end);
      outline.insert(outline.end(), std::make_reverse_iterator(bottom_end),
                     std::make_reverse_iterator(bottom));
      data += path_data(outline);
      top = std::find_if_not(top_end, high.end(), is_gap);
      bottom = std::find_if_not(bottom_end, low.end(), is_gap);
    }
    plot_.draw(fmt::format(R"(<path class="band {}" d="{}"/>)", color_class(band.color), data));
  }

  void draw_line(const Line& line, std::size_t place) {
    constexpr std::array styles = {"line", "line thin", "line dashed", "line", "dots"};
    const std::string color = color_class(line.color, place);
    const std::string css = fmt::format("{} {}", styles.at(static_cast<int>(line.style)), color);
    const std::vector<PlotPoint> shown = points(line.x, line.y);
    plot_.add_to_legend(line.name, css);
    if (line.style != Line::Style::dots) {
      plot_.draw(fmt::format(R"(<path class="{}" d="{}"/>)", css, path_data(shown)));
    }
    const bool is_marked = line.style == Line::Style::marked && shown.size() <= most_dots;
    if (line.style != Line::Style::dots && !is_marked) return;
    std::string dots;
    for (const PlotPoint& point : shown) dots += path_data({point});
    plot_.draw(
        fmt::format(R"(<path class="{} {}" d="{}"/>)", is_marked ? "marks" : "dots", color, dots));
  }

  void draw_span(const Span& span) {
    const Box& box = plot_.box();
    const double from = std::clamp(pixel(span.from), box.left, box.right);
    const double to = std::clamp(pixel(span.to), box.left, box.right);
    if (std::isnan(from + to)) return;
    const bool is_rule = span.from == span.to;
    const std::string css = (is_rule ? "rule " : "span ") + color_class(span.color);
    plot_.draw(fmt::format(R"(<path class="{}" d="M{:.1f} {}V{}{}"/>)", css, from, box.top,
                           box.bottom, is_rule ? "" : fmt::format("H{:.1f}V{}z", to, box.top)));
    plot_.add_to_legend(span.name, css);
  }

  void draw_mark(const Mark& mark) {
    const Box& box = plot_.box();
    const double from = std::clamp(pixel(mark.from), box.left, box.right);
    const double to = std::clamp(pixel(mark.to), box.left, box.right);
    if (std::isnan(from + to)) return;
    const std::string color = color_class(mark.color);
    plot_.draw(fmt::format(R"(<path class="{} {}" d="M{:.1f} {}V{}H{:.1f}V{}z"/>)",
                           from == to ? "line" : "mark", color, from, box.top, box.bottom, to,
                           box.top));
    plot_.draw_label((from + to) / 2, box.top - 5, "tag " + color, shorten(mark.name, 36), true);
  }

  // The x of the points nearest to evenly spaced places.
  [[nodiscard]] std::vector<double> hover_positions() const {
    std::vector<double> positions;
    for (int i = 0; i <= most_hovers; ++i) {
      const double target = x_.value_at(static_cast<double>(i) / most_hovers);
      double nearest = std::numeric_limits<double>::infinity();
      const auto consider = [&](const std::vector<double>& xs) {
        const auto after = std::lower_bound(xs.begin(), xs.end(), target);
        for (auto it = after == xs.begin() ? after : after - 1; it != xs.end() && it <= after;
             ++it) {
          if (std::abs(*it - target) < std::abs(nearest - target)) nearest = *it;
        }
      };
      for (const Line& line : chart_.lines) consider(line.x);
      for (const Band& band : chart_.bands) consider(band.x);
      const bool is_new = positions.empty() || positions.back() < nearest;
      if (is_new && !std::isnan(pixel(nearest))) positions.push_back(nearest);
    }
    return positions;
  }

  [[nodiscard]] std::string hover_text(double x) const {
    std::string text = position_name(chart_.x, x);
    for (const Line& line : chart_.lines) {
      const auto i = index_of(line.x, x);
      if (!i || *i >= line.y.size() || !std::isfinite(line.y[*i])) continue;
      text += hover_line(line.name, short_number(line.y[*i]));
    }
    for (const Band& band : chart_.bands) {
      const auto i = index_of(band.x, x);
      if (!i || std::isnan(band.low.at(*i))) continue;
      text += hover_line(band.name,
                         short_number(band.low.at(*i)) + " to " + short_number(band.high.at(*i)));
    }
    int marks_left = 3;
    for (const Mark& mark : chart_.marks) {
      if (mark.from <= x && x <= mark.to && marks_left-- > 0)
        text += hover_line("", printable(shorten(mark.name, 60)));
    }
    return text;
  }

  void add_hovers() {
    const std::vector<double> xs = hover_positions();
    Box area = plot_.box();
    for (std::size_t i = 0; i < xs.size(); ++i) {
      area.right = i + 1 < xs.size() ? (pixel(xs[i]) + pixel(xs[i + 1])) / 2 : plot_.box().right;
      plot_.add_hover(area, hover_text(xs[i]));
      area.left = area.right;
    }
  }

  const LineChart& chart_;
  Scale x_;
  Scale y_;
  Plot plot_;
};

}  // namespace

std::string draw_chart(const LineChart& chart) { return LinePainter(chart).paint(); }

}  // namespace emmsp::report
