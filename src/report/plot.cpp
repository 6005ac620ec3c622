#include "report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/text.hpp"

namespace emmsp::report {
namespace {

constexpr int svg_width = 960;
constexpr int character_width = 7;
constexpr int y_tick_count = 5;

int widest_label(const Scale& scale) {
  int width = 5;  // So that most charts of a page line up.
  for (const Tick& tick : scale.ticks(y_tick_count)) {
    width = std::max(width, display_width(tick.label));
  }
  return width;
}

}  // namespace

Plot::Plot(int height, int label_width)
    : height_(height),
      box_{16.0 + character_width * label_width, svg_width - 24.0, 10, height - 46.0} {}

Plot::Plot(int height, const Scale& y, std::string_view y_label)
    : Plot(height, widest_label(y) + 3) {
  for (const Tick& tick : y.ticks(y_tick_count)) {
    const double at = box_.y(y.share(tick.at));
    draw(fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", box_.left, at, box_.right));
    draw_text(box_.left - 8, at + 4, "end", tick.label);
  }
  draw(fmt::format(R"svg(<text class="label" transform="translate(12 {})rotate(-90)">{}</text>)svg",
                   box_.y(0.5), name_html(shorten(y_label, height / character_width - 4))));
}

void Plot::draw_x_axis(const Scale& x, std::string_view label, bool grid) {
  draw(fmt::format(R"(<path class="axis" d="M{} {}H{}"/>)", box_.left, box_.bottom, box_.right));
  double free_from = 0;
  for (const Tick& tick : x.ticks(7)) {
    const double at = box_.x(x.share(tick.at));
    const double half_width = character_width * display_width(tick.label) / 2.0;
    if (grid)
      draw(fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", at, box_.top, box_.bottom));
    draw(fmt::format(R"(<path class="axis" d="M{:.1f} {}v5"/>)", at, box_.bottom));
    if (at - half_width < free_from || at + half_width > svg_width) continue;
    draw_text(at, box_.bottom + 19, "middle", tick.label);
    free_from = at + half_width + character_width;
  }
  draw_text(box_.x(0.5), box_.bottom + 40, "label", label);
}

void Plot::draw_text(double x, double y, std::string_view css_class, std::string_view text) {
  draw(fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", css_class, x, y,
                   name_html(text)));
}

void Plot::add_hover(const Box& area, std::string_view text) {
  std::string lines;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines += escape_html(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  hovers_ += fmt::format(
      R"(<rect x="{:.1f}" y="{:.0f}" width="{:.1f}" height="{:.0f}"><title>{}</title></rect>)",
      area.left, area.top, area.right - area.left, area.bottom - area.top,
      lines + escape_html(text));
}

void Plot::add_to_legend(std::string_view name, std::string_view css_class) {
  if (name.empty()) return;
  legend_ += fmt::format(R"(<span><i class="{}"></i>{}</span>)", css_class, name_html(name));
}

std::string Plot::figure(std::string_view title, std::string_view caption) const {
  return fmt::format(
      R"(<figure><figcaption><h3>{0}</h3><p>{1}</p></figcaption><div class="legend">{2}</div>)"
      R"(<div class="scroll"><svg viewBox="0 0 {3} {4}" role="img" aria-label="{0}">{5})"
      R"(<g class="hover">{6}</g></svg></div></figure>)",
      name_html(title), escape_html(caption), legend_, svg_width, height_, shapes_, hovers_);
}

std::string color_class(int color, std::size_t place) {
  constexpr std::size_t palette_size = 8;
  if (color == ink_color) return "ink";
  return fmt::format("c{}", (color == next_color ? place : color) % palette_size);
}

std::string position_name(const Axis& axis, double at) {
  return axis.name ? axis.name(at) : printable(shorten(axis.label, 40)) + ": " + short_number(at);
}

std::string hover_line(std::string_view name, std::string_view value) {
  return fmt::format("\n{}{}{}", printable(shorten(name, 40)), name.empty() ? "" : ": ", value);
}

}  // namespace emmsp::report
