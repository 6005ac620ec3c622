// The small chart that a terminal shows above a forecast.
#pragma once

#include <span>
#include <string>

namespace emmsp::report {

struct Sketch {
  std::string title;
  std::span<const double> history;  ///< NaN where missing.
  std::span<const double> forecast;
  std::string first_time;  ///< Under the left edge.
  std::string last_time;   ///< Under the right edge.
};

struct TerminalStyle {
  int width = 80;
  bool unicode = false;  ///< Braille dots, in place of ASCII.
  bool color = false;
};

/// What the terminal on standard output can show, going by the locale, TERM and NO_COLOR.
TerminalStyle terminal_style();

/// Lines of text, none wider than the terminal.
std::string draw_sketch(const Sketch& sketch, const TerminalStyle& style);

}  // namespace emmsp::report
