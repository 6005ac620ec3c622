// The models' forecasts, fallbacks, factors, matches and options.
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;
using Kind = emmsp::Note::Kind;

namespace {

/// A walk whose last 20 values are -2 times those at [50, 70), plus 3.
Values planted() {
  Values values = walk(200, 50);
  for (int t = 0; t < 20; ++t) values[180 + t] = -2 * values[50 + t] + 3;
  return values;
}

emmsp::Options planted_options() {
  return {.model = Model::classic, .horizon = 5, .window = 20, .step = 1, .floor = no_floor};
}

}  // namespace

TEST_CASE("the naive models repeat the last value or period") {
  const Values values{1, 2, 3, 4, 5};
  const auto values_of = [&](Model model, const Periods& periods) {
    return emmsp::forecast(view(values, periods), {.model = model, .horizon = 4}).values;
  };
  CHECK(values_of(Model::naive, {3}) == Values{5, 5, 5, 5});
  CHECK(values_of(Model::seasonal_naive, {3}) == Values{3, 4, 5, 3});
  CHECK(values_of(Model::seasonal_naive, {6}) == Values{5, 5, 5, 5});
}

TEST_CASE("a series that is too short for classic falls back, and says so") {
  const Values values = seasonal(32, 12, 51);
  const auto from_first = [&](int n, int horizon, Model model = Model::classic) {
    return emmsp::forecast(view(std::span(values).first(n), {12}),
                           {.model = model, .horizon = horizon});
  };
  // From 30 values on the step is 12, and 13 steps ahead need a lag of 24.
  CHECK(mentions(said(from_first(29, 13), Kind::period), "too short"));
  CHECK(from_first(32, 13).values == from_first(32, 13, Model::seasonal_naive).values);
  CHECK(mentions(said(from_first(32, 13), Kind::fallback), "back to seasonal-naive"));
  CHECK(mentions(said(from_first(8, 12), Kind::fallback), "back to naive"));

  const emmsp::Forecast wide =
      emmsp::forecast(view(values, {12}), {.model = Model::classic, .window = 40});
  CHECK(wide.values == Values(12, values.back()));
  CHECK(mentions(said(wide, Kind::fallback), "back to naive"));
}

TEST_CASE("classic maps what followed the most similar window") {
  const Values values = planted();
  const emmsp::Forecast forecast = emmsp::forecast(view(values), planted_options());
  for (int h = 0; h < 5; ++h) CHECK(forecast.values[h] == Approx(-2 * values[70 + h] + 3));
  CHECK(forecast.notes.empty());
}

TEST_CASE("classic adds its factors' part, and collinear or flat factors do no harm") {
  Values values = planted();
  const Values factor = noise(205, 52);
  for (int t = 180; t < 200; ++t) values[t] += 0.1 * factor[t];
  Values twin = factor;
  for (double& value : twin) value = 1e200 * (value + 32);
  const Values flat(205, 0.1);
  emmsp::Series series = view(values);
  series.factors = {{"x", factor}};
  if (GENERATE(false, true)) series.factors = {{"x", factor}, {"twin", twin}, {"flat", flat}};
  const emmsp::Forecast forecast = emmsp::forecast(series, planted_options());
  for (int h = 0; h < 5; ++h) {
    CHECK(forecast.values[h] ==
          Approx(-2 * values[70 + h] + 3 + 0.1 * factor[200 + h]).epsilon(1e-9));
  }
}

TEST_CASE("a factor that drives the series improves the automatic model") {
  Values values = seasonal(500, 6, 53);
  Values factor = noise(500, 54);
  for (int t = 0; t < 500; ++t) values[t] += 6 * factor[t];
  factor[0] = factor[100] = missing;
  emmsp::Series series = view(values, {6});
  const emmsp::BacktestOptions backtest_options{.origins = {.count = 10}, .baselines = false};
  const double without = backtest_one(series, {}, backtest_options).scores[0].mae;
  series.factors = {{"x", factor}};
  const emmsp::Backtest with = backtest_one(series, {}, backtest_options);
  CHECK(with.scores[0].mae < 0.5 * without);
  CHECK(mentions(said(with, Kind::factors),
                 "filled 2 missing values of the factor 'x' with the previous value"));
}

TEST_CASE("a missing future factor is an error that names the rows") {
  const Values values = seasonal(100, 6, 55);
  const Values factor = noise(102, 56);
  emmsp::Series series = view(values, {6});
  series.factors = {{"heat", factor}};
  const std::string error = emmsp::forecast({&series, 1}).front().error;
  CHECK(mentions(error, "'heat'"));
  CHECK(mentions(error, "from point 103 to point 106"));
}

TEST_CASE("matches give classic's window and its runners-up") {
  Values values = planted();
  values.insert(values.begin(), 3, missing);
  const emmsp::Series series = view(values);
  const auto windows = emmsp::matches({&series, 1}, planted_options(), 3).front().windows;
  REQUIRE(windows.size() == 3);
  CHECK(windows[0].start == 53);
  CHECK(windows[0].end == 73);
  CHECK(distance(Values{windows[0].r, windows[0].slope, windows[0].intercept, windows[0].weight},
                 Values{-1, -2, 3, 1}) < 1e-9);
  CHECK(std::abs(windows[1].r) >= std::abs(windows[2].r));
  CHECK(windows[1].weight == 0);
}

TEST_CASE("matches give each member's windows, whose weights add up to 1") {
  const Values values = seasonal(280, 12, 57);
  const emmsp::Series series = view(values, {12});
  const auto windows = emmsp::matches({&series, 1}, {}, 400).front().windows;
  for (const std::string member : {"short", "long"}) {
    double weight = 0;
    double r = 1;
    for (const emmsp::Match& match : windows) {
      if (match.member != member) continue;
      weight += match.weight;
      REQUIRE(match.r <= std::exchange(r, match.r));
      REQUIRE(match.end - match.start == (member == "long" ? 84 : 12));
      REQUIRE(match.end + 12 <= 280);
    }
    CHECK(weight == Approx(1));
  }
  CHECK_THROWS_AS(emmsp::matches({&series, 1}, {.model = Model::naive}), emmsp::Error);
}

TEST_CASE("bad options are refused") {
  const emmsp::Options bad[] = {
      {.horizon = -1},       {.horizon = 100'001},    {.window = 1},
      {.step = -2},          {.neighbors = 4'001},    {.levels = {100}},
      {.levels = {0}},       {.levels = {80, 80}},    {.levels = {missing}},
      {.floor = HUGE_VAL},   {.floor = missing},      {.quantiles = {0}},
      {.quantiles = {100}},  {.quantiles = {10, 10}}, {.quantiles = {missing}},
      {.ceiling = HUGE_VAL}, {.ceiling = missing},    {.floor = 3, .ceiling = 3}};
  for (const emmsp::Options& options : bad) CHECK_THROWS_AS(emmsp::validate(options), emmsp::Error);
  for (const Periods& periods : {Periods{0}, {24, 100}, {24, 24}, {1, 7}, {2, 4, 8}, {100'001}}) {
    CHECK_THROWS_AS(emmsp::validate_periods(periods), emmsp::Error);
  }
  CHECK_NOTHROW(emmsp::validate_periods(Periods{86'400, 604'800}));
}
