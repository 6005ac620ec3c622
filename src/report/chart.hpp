// What a chart shows. All text is plain, and is escaped when drawn.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace emmsp::report {

struct Tick {
  double at = 0;
  std::string label;
};

struct Axis {
  std::string label{};
  bool log = false;  ///< Values that are not positive are then left out.
  bool from_zero = false;
  std::vector<Tick> ticks{};  ///< Round numbers if empty.
  /// Names a position on hover; by default, its number.
  std::function<std::string(double)> name{};
  bool whole = false;  ///< It counts something, so no tick is a fraction.
};

/// Colours 0 and up come from a palette that works in both themes.
inline constexpr int next_color = -1;  ///< The one at the item's place in its list.
inline constexpr int ink_color = -2;   ///< That of the page's text.

struct Line {
  enum class Style { solid, thin, dashed, marked, dots };  // `marked` is a line with dots.

  std::string name{};
  std::vector<double> x{};  ///< Ascending.
  std::vector<double> y{};  ///< NaN breaks the line. A long line is thinned, keeping its extremes.
  Style style = Style::solid;
  int color = next_color;
};

struct Band {
  std::string name{};
  std::vector<double> x{};
  std::vector<double> low{};
  std::vector<double> high{};
  int color = 0;
};

/// A shaded stretch of the x axis, or a vertical rule if `from` equals `to`.
struct Span {
  std::string name{};
  double from = 0;
  double to = 0;
  int color = ink_color;
};

/// A pale stretch of the x axis with its name above it. Where names collide, the earlier one shows.
struct Mark {
  std::string name{};
  double from = 0;
  double to = 0;
  int color = 0;
};

struct LineChart {
  std::string title{};
  std::string caption{};
  Axis x{};
  Axis y{};
  std::vector<Line> lines{};
  std::vector<Band> bands{};
  std::vector<Span> spans{};
  std::vector<Mark> marks{};
  int height = 300;  ///< In pixels.
};

struct BarGroup {
  std::string name{};
  std::vector<double> values{};
};

/// Horizontal bars: for each category, one bar from each group.
struct BarChart {
  std::string title{};
  std::string caption{};
  Axis value{};
  std::vector<std::string> categories{};
  std::vector<BarGroup> groups{};  ///< A value for each category; NaN draws no bar.
};

/// Counts raw samples into bins, which are geometric on a log axis.
struct Histogram {
  std::string title{};
  std::string caption{};
  Axis x{};
  std::vector<BarGroup> groups{};
  int bins = 60;
  bool log_counts = false;
};

}  // namespace emmsp::report
