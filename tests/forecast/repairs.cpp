// Gaps, wild readings, leading zeros and level shifts.
#include "forecast/prepare/repair.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;

using Kind = emmsp::Note::Kind;

namespace {

std::vector<int> repair(Values& values, int period) {
  return emmsp::forecasting::repair(values, {period, true}).replaced;
}

}  // namespace

TEST_CASE("a gap takes the value a period back plus the latest change, within the range") {
  Values values{10, 20, 30, 12, missing, missing, missing, missing, 5};
  CHECK(repair(values, 3).empty());
  CHECK(values == Values{10, 20, 30, 12, 22, 30, 14, 22, 5});

  values = {4, HUGE_VAL, 6, missing, missing, 1};
  repair(values, 1);
  CHECK(values == Values{4, 4, 6, 6, 6, 1});
}

TEST_CASE("missing values at the ends are dropped, and those between are noted") {
  const Values values{missing, 1, 2, missing, 4, missing, missing};
  emmsp::Series series = view(values);
  series.name_position = [](std::size_t position) { return "day " + std::to_string(position); };
  const emmsp::Forecast forecast = emmsp::forecast(series, {.model = Model::naive, .horizon = 2});
  CHECK(forecast.origin == 5);
  CHECK(forecast.values == Values{4, 4});
  CHECK(said(forecast, Kind::gaps) == "filled 1 missing value from earlier values, at day 3");
}

TEST_CASE("trials reach back over a long gap") {
  Values values = seasonal(2400, 6, 20);
  std::fill(values.begin() + 1900, values.end() - 6, missing);
  const emmsp::Forecast forecast = emmsp::forecast(view(values, {6}), {.window = 6});
  CHECK(said(forecast, Kind::intervals).empty());
  const double half_width = forecast.intervals[0].upper[0] - forecast.values[0];
  CHECK(half_width == Approx(1.4).margin(0.5));  // The noise alone makes it 1.3.
}

TEST_CASE("the first two wild readings in a row are replaced, and a longer run is real") {
  Values values = seasonal(100, 12, 21);
  const Values before = values;
  values[10] = 500;  // Too early to judge.
  values[50] = -500;
  values[80] = 1e3, values[81] = 1e4, values[82] = 1e5;
  CHECK(repair(values, 12) == std::vector{50, 80, 81});
  CHECK(values[10] == 500);
  CHECK(values[50] == before[38]);
  CHECK(values[81] == before[69]);
  CHECK(values[82] == 1e5);
}

TEST_CASE("a series' wild readings share one note") {
  Values values = seasonal(200, 12, 23);
  values[100] = 7000;
  values[150] = -9000;
  const emmsp::Forecast forecast = emmsp::forecast(view(values, {12}));
  REQUIRE(forecast.notes.size() == 1);
  CHECK(mentions(forecast.notes[0].text, "7000 at point 101"));
  CHECK(mentions(forecast.notes[0].text, "-9000 at point 151"));
}

TEST_CASE("an opening hour is not wild for following a closed one") {
  Values values;
  for (int t = 0; t < 400; ++t) {
    values.push_back(t % 24 < 16 ? 100 - 5 * (t % 24) + 0.1 * t : missing);
  }
  values[24 * 10] = 900;
  CHECK(repair(values, 24) == std::vector{24 * 10});
}

TEST_CASE("a sawtooth's drops are its cycle, and a wild reading among them is still replaced") {
  for (const int period : {12, 24, 50}) {
    for (const double ripple : {0.0, 0.2}) {
      Values values;
      for (int t = 0; t < 8 * period; ++t) values.push_back(t % period + ripple * std::sin(t * t));
      CAPTURE(period, ripple);
      CHECK(repair(values, period).empty());
      values[2 * period] = -400;
      CHECK(repair(values, period) == std::vector{2 * period});
    }
  }
}

TEST_CASE("only the automatic model repairs wild readings, and only if allowed") {
  Values values = seasonal(100, 12, 22);
  values.back() = 500;
  CHECK(!said(emmsp::forecast(view(values, {12})), Kind::outlier).empty());
  CHECK(
      said(emmsp::forecast(view(values, {12}), {.repair_outliers = false}), Kind::outlier).empty());
  CHECK(emmsp::forecast(view(values, {12}), {.model = Model::naive}).values[0] == 500);
}

TEST_CASE("leading zeros do not hold back the forecast of what came after them") {
  const Values live = seasonal(102, 12, 23);
  for (const int zeros : {5, 25, 300}) {
    Values values(zeros, 0.0);
    values.insert(values.end(), live.begin(), live.end() - 12);
    const emmsp::Forecast forecast = emmsp::forecast(view(values, {12}));
    CAPTURE(zeros);
    CHECK(forecast.origin == values.size());
    CHECK(distance(forecast.values, std::span(live).last(12)) < 5);
  }
}

TEST_CASE("intervals from one value come with a warning") {
  const Values one{7};
  CHECK(said(emmsp::forecast(view(one)), Kind::intervals).ends_with("intervals are arbitrary"));
  CHECK(said(emmsp::forecast(view(one), {.levels = {}}), Kind::intervals).empty());
}

TEST_CASE("a fresh level shift is accepted and named, but not one reading or steady growth") {
  for (const int shifted : {0, 1, 4, 8}) {
    Values values = seasonal(212, 12, 24);
    const bool is_shift = shifted > 1;
    for (int t = 200 - shifted; t < (is_shift ? 212 : 200); ++t) values[t] += 60;
    const emmsp::Forecast forecast = emmsp::forecast(view(std::span(values).first(200), {12}));
    const std::string note =
        "found a likely level shift at point " + std::to_string(201 - shifted) +
        "; the more values confirm it, the more closely the forecast follows it";
    CAPTURE(shifted);
    CHECK(said(forecast, Kind::level_shift) == (is_shift ? note : ""));
    CHECK(said(forecast, Kind::outlier).empty() == (shifted != 1));
    CHECK(distance(forecast.values, std::span(values).last(12)) < 6);
  }
  Values growing;
  for (int t = 0; t < 100; ++t) growing.push_back(std::pow(1.05, t));
  CHECK(said(emmsp::forecast(view(growing), {.horizon = 4}), Kind::level_shift).empty());
}
