#include "report/sketch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/setting.hpp"
#include "report/console.hpp"
#include "report/scale.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

constexpr int sketch_rows = 10;

// A grid of characters, each of 2 by 4 dots as in Unicode's braille block.
class DotGrid {
 public:
  explicit DotGrid(int columns) : columns_(columns), cells_(columns * sketch_rows) {}

  /// Joins the last point to this one. Both coordinates run from 0 to 1; a NaN lifts the pen.
  void line_to(double x, double y) {
    x *= 2 * columns_ - 1;
    y = (1 - y) * (4 * sketch_rows - 1);
    if (std::isnan(last_y_)) last_x_ = x, last_y_ = y;
    if (!std::isnan(y)) {
      const int steps = 1 + static_cast<int>(std::max(x - last_x_, std::abs(y - last_y_)));
      for (int i = 1; i <= steps; ++i) {
        const double part = static_cast<double>(i) / steps;
        set(std::lround(std::lerp(last_x_, x, part)), std::lround(std::lerp(last_y_, y, part)));
      }
    }
    last_x_ = x;
    last_y_ = y;
  }

  [[nodiscard]] std::string text(int row, int from, int to, bool unicode, char mark) const {
    std::string out;
    for (int column = from; column < to; ++column) {
      const unsigned dots = cells_[row * columns_ + column];
      if (dots == 0 || !unicode) {
        out += dots == 0 ? ' ' : mark;
      } else {  // U+2800 + dots
        out +=
            {'\xE2', static_cast<char>(0xA0 | dots >> 6), static_cast<char>(0x80 | (dots & 0x3F))};
      }
    }
    return out;
  }

 private:
  void set(long x, long y) {
    constexpr std::array<unsigned, 8> bits = {0x01, 0x02, 0x04, 0x40, 0x08, 0x10, 0x20, 0x80};
    cells_.at(y / 4 * columns_ + x / 2) |= bits.at(x % 2 * 4 + y % 4);
  }

  int columns_;
  std::vector<unsigned> cells_;
  double last_x_ = 0;
  double last_y_ = NAN;
};

}  // namespace

TerminalStyle terminal_style() {
  std::string_view locale;
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    if (locale.empty()) locale = environment(name);
  }
  return {.width = terminal_width(STDOUT_FILENO),
          .unicode = locale.ends_with("UTF-8") || locale.ends_with("utf8"),
          .color = environment("NO_COLOR").empty() && !is_dumb_terminal()};
}

std::string draw_sketch(const Sketch& sketch, const TerminalStyle& style) {
  std::vector<double> values(sketch.history.begin(), sketch.history.end());
  values.insert(values.end(), sketch.forecast.begin(), sketch.forecast.end());
  AxisRange extent;
  extent.include(values);
  const Scale scale({}, extent, 0);
  const std::string high = short_number(scale.value_at(1));
  const std::string low = short_number(scale.value_at(0));
  const auto margin = static_cast<int>(std::max(high.size(), low.size()));
  const int columns = std::min(style.width, 110) - margin - 3;
  if (columns < 10 || values.size() < 2) return "";

  DotGrid grid(columns);
  const auto last = static_cast<double>(values.size() - 1);
  for (std::size_t i = 0; i < values.size(); ++i) grid.line_to(i / last, scale.share(values[i]));
  const int split =
      std::min(static_cast<int>((sketch.history.size() - 0.5) / last * columns), columns - 1);

  std::string out = shorten(printable(sketch.title), style.width - 1) + '\n';
  for (int row = 0; row < sketch_rows; ++row) {
    const std::string label = row == 0 ? high : row == sketch_rows - 1 ? low : "";
    out += fmt::format("{:>{}} {}", label, margin, style.unicode ? "│" : "|");
    out += grid.text(row, 0, split, style.unicode, '.');
    const std::string future = grid.text(row, split, columns, style.unicode, '*');
    out += style.color ? "\x1b[1;34m" + future + "\x1b[0m\n" : future + '\n';
  }
  const std::string bar = style.unicode ? "─" : "-";
  out += std::string(margin + 1, ' ') + (style.unicode ? "└" : "+");
  for (int column = 0; column < columns; ++column) out += column == split ? ">" : bar;
  const int room = columns - static_cast<int>(sketch.first_time.size());
  if (room > static_cast<int>(sketch.last_time.size())) {
    out +=
        fmt::format("\n{:{}}{}{:>{}}", "", margin + 2, sketch.first_time, sketch.last_time, room);
  }
  return out + "\n\n";
}

}  // namespace emmsp::report
