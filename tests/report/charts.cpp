#include <cmath>
#include <numeric>
#include <regex>

#include "report/page.hpp"
#include "report/scale.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace emmsp::report;
using emmsp::test::has;

namespace {

template <class Chart>
std::string figure_of(const Chart& chart) {
  Page page("", "");
  page.add(chart);
  const std::string html = page.html();
  return html.substr(html.find("<figure>"), html.find("</figure>") - html.find("<figure>"));
}

std::string tick_labels(double low, double high, bool log = false) {
  std::string labels;
  for (const Tick& tick : Scale({}, {log, low, high}, 0).ticks(5)) labels += tick.label + " ";
  return labels;
}

}  // namespace

TEST_CASE("Ticks are round and can be told apart") {
  CHECK(tick_labels(0, 10'000) == "0 2,000 4,000 6,000 8,000 10,000 ");
  CHECK(tick_labels(-0.25, 0.25) == "-0.2 -0.1 0 0.1 0.2 ");
  CHECK(tick_labels(1e9, 1e9 + 2) == "1000000000 1000000000.5 1000000001 1000000001.5 1000000002 ");
  CHECK(tick_labels(0, 4e-12) == "0 1e-12 2e-12 3e-12 4e-12 ");
  CHECK(tick_labels(1, 2000, true) == "1 10 100 1,000 ");
  CHECK(tick_labels(1, 30, true) == "1 2 5 10 20 ");
  CHECK(Scale({.whole = true}, {false, 1, 2}, 0).ticks(5).size() == 2);
}

TEST_CASE("A number in a sentence has three digits, or enough to show a difference") {
  CHECK(round_number(34'249.7) == "34,200");
  CHECK(round_number(-0.012345) == "-0.0123");
  CHECK(round_number(7) == "7");
  CHECK(round_number(7.04) == "7.04");
  CHECK(round_number(0) == "0");
  CHECK(round_number(34'249.7, 12) == "34,250");
  CHECK(round_number(1.083412, 0.004) == "1.0834");
  CHECK(round_number(NAN).empty());
}

TEST_CASE("Of two names that collide, the earlier shows, and both stay under the pointer") {
  std::vector<double> x(100);
  std::iota(x.begin(), x.end(), 0);
  const std::string figure = figure_of(LineChart{
      .lines = {{"", x, x}},
      .marks = {{"First of all", 50, 52}, {"Close beside", 53, 55}, {"A little off", 70, 72}}});
  const auto shows = [&](const std::string& screen, const std::string& name) {
    return std::regex_search(figure, std::regex("<text class=\"" + screen + "[^>]*>" + name));
  };
  CHECK((shows("wide", "First") && shows("narrow", "First")));
  CHECK((!shows("wide", "Close") && !shows("narrow", "Close")));
  CHECK((shows("wide", "A little") && !shows("narrow", "A little")));
  CHECK(has(figure, "54\nClose beside</title>"));
}

TEST_CASE("A million points make a small chart that keeps a lone spike") {
  Line line{.name = "y", .x = std::vector<double>(1'000'000), .y = std::vector<double>(1'000'000)};
  std::iota(line.x.begin(), line.x.end(), 0);
  for (std::size_t i = 0; i < line.y.size(); ++i) line.y[i] = static_cast<double>(i % 2);
  line.y[654'321] = 1000;
  const std::string figure = figure_of(LineChart{.lines = {line}});
  CHECK(figure.size() < 80'000);
  // The plot runs from y = 10 to 274, and has a margin of 5% of the range at each end.
  CHECK(has(figure, " 22.0L"));
}

TEST_CASE("Hover texts give each chart's values") {
  CHECK(has(figure_of(LineChart{.x = {.label = "n"},
                                .lines = {{"a", {1, 2}, {10, 12'345}}},
                                .bands = {{"b", {2}, {3}, {4}}}}),
            "<title>n: 2\na: 12,345\nb: 3 to 4</title>"));
  CHECK(has(figure_of(BarChart{.categories = {"x", "y"}, .groups = {{"g", {1, 2.5}}}}),
            "<title>y\ng: 2.5</title>"));
  const std::string histogram = figure_of(Histogram{.groups = {{"g", {1, 2, 2, 9}}}, .bins = 2});
  CHECK(has(histogram, "to 5\ng: 3</title>"));
  CHECK(has(histogram, "g: 1</title>"));
}

TEST_CASE("No values put a NaN or an infinity into a chart") {
  const std::vector<std::vector<double>> cases = {{},
                                                  {0},
                                                  {7, 7},
                                                  {NAN, NAN},
                                                  {-1, 0, 1},
                                                  {1, INFINITY},
                                                  {-1e308, 1e308},
                                                  {1e-320, 2e-320},
                                                  {1e-300, 1e300},
                                                  {1, 1 + 1e-15}};
  for (const auto& values : cases) {
    for (const bool log : {false, true}) {
      const Axis axis{.log = log};
      const std::string figures =
          figure_of(LineChart{.x = axis,
                              .y = axis,
                              .lines = {{"", values, values}},
                              .bands = {{"", values, values, values}},
                              .spans = {{}},
                              .marks = {{}}}) +
          figure_of(BarChart{.value = axis, .categories = {"a", "b"}, .groups = {{"", values}}}) +
          figure_of(Histogram{.x = axis, .groups = {{"", values}}, .log_counts = log});
      CAPTURE(values, log);
      CHECK_FALSE(has(figures, "nan"));
      CHECK_FALSE(has(figures, "inf"));
    }
  }
}

TEST_CASE("Every text of a page is escaped") {
  const std::string text = "<b a=\"";
  const Axis axis{
      .label = text, .ticks = {{1, text}}, .name = [&](double) { return std::string(text); }};
  Page page(text, text);
  page.heading(text);
  page.paragraph(text);
  page.subheading(text);
  page.lead(text);
  page.begin_fold(text);
  page.end_fold();
  page.list({text});
  page.highlights({{text, text, text}});
  page.facts({{text, text}});
  page.table({text});
  page.row({text});
  page.add(LineChart{text,
                     text,
                     axis,
                     axis,
                     {{text, {1}, {1}}},
                     {{text, {1}, {1}, {1}}},
                     {{text, 1, 1}},
                     {{text, 1, 1}}});
  page.add(BarChart{text, text, axis, {text}, {{text, {1}}}});
  page.add(Histogram{text, text, axis, {{text, {1}}}});
  CHECK_FALSE(has(page.html(), "<b "));
  CHECK_FALSE(has(page.html(), " a=\""));
  CHECK(has(page.html(), "<h1>&#60;b a=&#34;</h1>"));
}
