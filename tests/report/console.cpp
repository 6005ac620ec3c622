#include "report/console.hpp"

#include <cmath>

#include "report/sketch.hpp"
#include "report/text.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace emmsp::report;
using emmsp::test::has;

TEST_CASE("The progress bar tells the time left and fits the terminal") {
  CHECK(progress_line("tune", 0.25, 10, 42) == "tune [##------]  25%, 30 s left");
  CHECK(has(progress_line("tune", 0.1, 10, 80), "1 min 30 s left"));
  CHECK(has(progress_line("tune", 0.5, 7500, 80), "2 h 05 min left"));
  CHECK_FALSE(has(progress_line("tune", 0, 10, 80), "left"));
  for (int width = 1; width < 100; ++width) {
    CHECK(display_width(progress_line("backtest", 0.001, 500, width)) <= width);
  }
}

TEST_CASE("Control characters are spelled out") {
  CHECK(printable("a\x1b[2J\u009b£") == "a\\x1b[2J\\x9b£");
  CHECK(printable("a\u202ez\u202c\u2067\u2069\u200f\u061c\u2028\ufeff\U000e0041") ==
        R"(a\u202ez\u202c\u2067\u2069\u200f\u061c\u2028\ufeff\U000e0041)");
  CHECK(printable("\x9b\xe6\x9d") == R"(\x9b\xe6\x9d)");
  CHECK(printable("שלום می\u200cرود") == "שלום می\u200cرود");
  CHECK(escape_html("<\n") == "&#60;\\x0a");
  CHECK(shorten("Цена", 4) == "Цена");
  CHECK(shorten("Цена", 3) == "Це…");
}

TEST_CASE("Text is as wide as a terminal shows it") {
  CHECK(display_width("") == 0);
  CHECK(display_width("load 1") == 6);
  CHECK(display_width("Цена") == 4);
  CHECK(display_width("東京🙂") == 6);
  CHECK(display_width("cafe\u0301") == 4);
  CHECK(display_width("दिल्ली") == 5);
  CHECK(display_width("한") == 2);
  CHECK(display_width("\u1112\u1161\u11ab") == 2);  // The same syllable, as macOS may store it.
  CHECK(display_width("a\xff\xe6\x9d") == 4);
}

TEST_CASE("A sketch draws the forecast after the history") {
  const std::vector<double> history = {1, 1, 1, 1};
  const std::vector<double> forecast = {9, 9, 9};
  const auto lines =
      emmsp::test::split(draw_sketch({"y", history, forecast, "from", "to"}, {.width = 28}), '\n');
  REQUIRE(lines.size() == 14);
  CHECK(lines[1].starts_with("9 |      "));
  CHECK(lines[1].ends_with("*******"));
  CHECK(lines[10].starts_with("1 |........"));
  CHECK(lines[12] == "   from                  to");
}

TEST_CASE("A sketch fits any terminal and any values") {
  const std::vector<std::vector<double>> cases = {
      {5}, {0, 0}, {1, NAN, 3}, {-1e308, 1e308}, {1e-320, 2e-320}, {1e9, 1e9 + 1e-6}};
  for (const auto& values : cases) {
    for (const int width : {1, 20, 33, 200}) {
      const Sketch sketch{"a title of some length", values, values, "2024-01-01", "2024-02-01"};
      const std::string text = draw_sketch(sketch, {.width = width, .unicode = true});
      CHECK((width < 33 || !text.empty()));
      for (const auto& line : emmsp::test::split(text, '\n')) CHECK(display_width(line) < width);
    }
  }
}
