#include "report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace emmsp::report {
namespace {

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

bool LabelRow::take(double from, double to) {
  const auto overlaps = [&](const auto& other) { return from < other.second && other.first < to; };
  if (std::any_of(taken_.begin(), taken_.end(), overlaps)) return false;
  taken_.emplace_back(from, to);
  return true;
}

Plot::Plot(int height, bool has_x_label)
    : height_(height), box_{0, plot_width, 10, height - (has_x_label ? 46.0 : 26.0)} {}

Plot::Plot(int height, bool has_x_label, const Scale& y, std::string_view y_label)
    : Plot(height, has_x_label) {
  left_margin_ = 8 + character_width * widest_label(y);
  y_label_ = y_label;
  for (const Tick& tick : y.ticks(y_tick_count)) {
    const double at = box_.y(y.share(tick.at));
    draw(fmt::format(R"(<path class="grid" d="M0 {:.1f}H{}"/>)", at, box_.right));
    texts_ += fmt::format(R"(<text class="end" x="-8" y="{:.1f}">{}</text>)", at + 4,
                          name_html(tick.label));
  }
}

void Plot::draw_x_axis(const Scale& x, std::string_view label, bool grid) {
  draw(fmt::format(R"(<path class="axis" d="M0 {}H{}"/>)", box_.bottom, box_.right));
  for (const Tick& tick : x.ticks(7)) {
    const double at = box_.x(x.share(tick.at));
    if (grid)
      draw(fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", at, box_.top, box_.bottom));
    draw(fmt::format(R"(<path class="axis" d="M{:.1f} {}v5"/>)", at, box_.bottom));
    draw_label(at, box_.bottom + 19, "", tick.label, false);
  }
  if (!label.empty()) draw_text(box_.x(0.5), box_.bottom + 40, "middle", label);
}

void Plot::draw_text(double x, double y, std::string_view css_class, std::string_view text) {
  texts_ += fmt::format(R"(<text class="{}" x="{:.2f}%" y="{:.1f}">{}</text>)", css_class,
                        100 * x / plot_width, y, name_html(text));
}

void Plot::draw_label(double x, double y, std::string_view css_class, std::string_view text,
                      bool may_shift) {
  // The least widths of a plot on a wide screen and on a phone, and what may stick out of it.
  constexpr std::array<double, 2> widths{620, 260};
  constexpr double overhang = 24;
  const double size = character_width * (display_width(printable(text)) + 1);
  const double share = x / plot_width;
  // Near an end, a label begins or ends at its place.
  const auto anchor_at = [&](double width) {
    if (!may_shift) return 0.5;
    return share * width < size / 2 - overhang         ? 0
           : (1 - share) * width < size / 2 - overhang ? 1
                                                       : 0.5;
  };
  for (std::size_t screen = 0; screen < widths.size(); ++screen) {
    const double anchor = anchor_at(widths[screen]);
    const double from = share * widths[screen] - anchor * size;
    const bool fits = from >= -overhang - left_margin_ && from + size <= widths[screen] + overhang;
    if (!fits || !label_rows_[{y, screen}].take(from, from + size)) continue;
    draw_text(x, y,
              fmt::format("{} {} {}", screen == 0 ? "wide" : "narrow",
                          anchor == 0   ? "start"
                          : anchor == 1 ? "end"
                                        : "middle",
                          css_class),
              text);
  }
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

// The shapes stretch to the page's width, and the texts only move with them.
std::string Plot::figure(std::string_view title, std::string_view caption) const {
  return fmt::format(
      R"(<figure><figcaption><h3>{0}</h3><p>{1}</p></figcaption><div class="legend">{2}</div>)"
      R"(<p class="unit">{3}</p><div class="plot" style="margin-left:{4}px">)"
      R"(<svg height="{6}" role="img" aria-label="{0}">)"
      R"(<svg viewBox="0 0 {5} {6}" preserveAspectRatio="none">{7}<g class="hover">{8}</g></svg>)"
      R"({9}</svg></div></figure>)",
      name_html(title), escape_html(caption), legend_, name_html(y_label_), left_margin_,
      plot_width, height_, shapes_, hovers_, texts_);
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
