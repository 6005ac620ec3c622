// The parts that every chart has: a title, a legend, axes and hover texts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/chart.hpp"
#include "report/scale.hpp"

namespace emmsp::report {

/// A plot is drawn this wide, and then stretched to fit the screen.
inline constexpr double plot_width = 960;

/// The plotting area.
struct Box {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  [[nodiscard]] double x(double share) const { return left + share * (right - left); }
  [[nodiscard]] double y(double share) const { return bottom - share * (bottom - top); }
};

/// The room that the labels on one line have taken.
class LabelRow {
 public:
  /// Whether the stretch was free.
  bool take(double from, double to);

 private:
  std::vector<std::pair<double, double>> taken_;
};

class Plot {
 public:
  Plot(int height, bool has_x_label);
  /// With a vertical axis.
  Plot(int height, bool has_x_label, const Scale& y, std::string_view y_label);

  [[nodiscard]] const Box& box() const { return box_; }

  void draw_x_axis(const Scale& x, std::string_view label, bool grid);
  /// Adds SVG elements.
  void draw(std::string_view markup) { shapes_ += markup; }
  void draw_text(double x, double y, std::string_view css_class, std::string_view text);
  /// Shows only on those screens where it overlaps no earlier label.
  void draw_label(double x, double y, std::string_view css_class, std::string_view text,
                  bool may_shift);
  /// An invisible area that shows `text` under the pointer.
  void add_hover(const Box& area, std::string_view text);
  void add_to_legend(std::string_view name, std::string_view css_class);

  [[nodiscard]] std::string figure(std::string_view title, std::string_view caption) const;

 private:
  int height_;
  Box box_;
  int left_margin_ = 4;  ///< In pixels.
  std::string y_label_;
  std::map<std::pair<double, std::size_t>, LabelRow> label_rows_;  ///< By height and screen.
  std::string shapes_;
  std::string texts_;
  std::string hovers_;
  std::string legend_;
};

/// The CSS class of a colour. `place` settles next_color.
std::string color_class(int color, std::size_t place = 0);

/// What hovering calls a position on an axis.
std::string position_name(const Axis& axis, double at);

/// A line of hover text.
std::string hover_line(std::string_view name, std::string_view value);

std::string draw_chart(const LineChart& chart);
std::string draw_chart(const BarChart& chart);
std::string draw_chart(const Histogram& chart);

}  // namespace emmsp::report
