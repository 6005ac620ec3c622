// What the members of `auto` bring, together and by family: short series, long horizons, factors.
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;
using Kind = emmsp::Note::Kind;

namespace {

double mean_error(std::span<const double> forecast, std::span<const double> actual) {
  double sum = 0;
  for (std::size_t h = 0; h < forecast.size(); ++h) sum += std::abs(forecast[h] - actual[h]);
  return sum / static_cast<double>(forecast.size());
}

/// Without the drift of `seasonal`, so that the far future is known too.
Values steady_cycle(int n, double period) {
  Values values = noise(n, 110);
  for (int t = 0; t < n; ++t) values[t] += 100 + 10 * std::sin(2 * std::numbers::pi * t / period);
  return values;
}

}  // namespace

TEST_CASE("each family alone continues a cycle, in a way of its own") {
  const Values values = seasonal(312, 12, 111);
  std::vector<Values> seen;
  for (const Model model : ensembles) {
    const emmsp::Forecast forecast =
        emmsp::forecast(view(std::span(values).first(300), {12}), {.model = model});
    CAPTURE(model);
    CHECK(forecast.notes.empty());
    CHECK(mean_error(forecast.values, std::span(values).last(12)) < 1.3);  // The noise makes 0.8.
    CHECK(std::count(seen.begin(), seen.end(), forecast.values) == 0);
    seen.push_back(forecast.values);
  }
}

TEST_CASE("a window means one analog member, and nothing to the structural model") {
  const Values values = seasonal(200, 12, 112);
  const auto by = [&](Model model, int window) {
    return columns(emmsp::forecast(view(values, {12}), {.model = model, .window = window}));
  };
  CHECK(by(Model::automatic, 30) == by(Model::analog, 30));
  CHECK(by(Model::analog, 30) != by(Model::analog, 0));
  CHECK(by(Model::structural, 30) == by(Model::structural, 0));
}

TEST_CASE("the structural model stands in where there are too few windows, and a note says so") {
  const Values values = seasonal(20, 12, 113);
  const emmsp::Forecast structural =
      emmsp::forecast(view(values, {12}), {.model = Model::structural});
  CHECK(said(structural, Kind::fallback).empty());
  CHECK(said(emmsp::forecast(view(values, {12})), Kind::fallback).empty());
  for (const emmsp::Options& options : {emmsp::Options{.model = Model::analog}, {.window = 50}}) {
    const emmsp::Forecast forecast = emmsp::forecast(view(values, {12}), options);
    CHECK(columns(forecast) == columns(structural));
    CHECK(mentions(said(forecast, Kind::fallback), "falls back to structural"));
  }
  const emmsp::Series series = view(values, {12});
  CHECK_THROWS_AS(emmsp::matches({&series, 1}, {.model = Model::structural}), emmsp::Error);
}

TEST_CASE("a very short series has its trend and its season continued") {
  for (const Model model : ensembles) {
    CAPTURE(model);
    const Values rising{10.2, 12.1, 13.8, 16.1, 18.0, 19.9};
    const Values next = emmsp::forecast(view(rising), {.model = model, .horizon = 3}).values;
    CHECK(distance(next, Values{22, 24, 26}) < 2);

    const Values cycle = steady_cycle(30, 12);
    const auto forecast = emmsp::forecast(view(std::span(cycle).first(18), {12}), {.model = model});
    CHECK(mean_error(forecast.values, std::span(cycle).last(12)) < 3);  // A flat one has 6.4.
  }
}

TEST_CASE("a horizon far longer than the period, or than the series, keeps the cycle") {
  const struct {
    const char* frequency;
    Periods periods;
    double cycle;
    int n;
    int horizon;
  } cases[] = {{"", {12}, 12, 60, 300},          {"", {12}, 12, 600, 1000},
               {"", {100}, 100, 1500, 500},      {"h", {24, 168}, 24, 1000, 2000},
               {"h", {24, 168}, 168, 1000, 700}, {"D", {7}, 365.25, 1500, 730},
               {"W", {52}, 365.25 / 7, 300, 410}};
  for (const auto& one : cases) {
    const Values values = steady_cycle(one.n + one.horizon, one.cycle);
    emmsp::Series series = view(std::span(values).first(one.n), one.periods);
    series.frequency = one.frequency;
    for (const Model model : {Model::automatic, Model::structural}) {
      const auto forecast = emmsp::forecast(series, {.model = model, .horizon = one.horizon});
      CAPTURE(model, one.cycle, one.n, one.horizon);
      CHECK(said(forecast, Kind::fallback).empty());
      CHECK(mean_error(forecast.values, std::span(values).last(one.horizon)) < 2.5);
    }
  }
}

TEST_CASE("the longest horizon gets a real forecast") {
  constexpr int horizon = 100'000;
  const int n = GENERATE(96, 3000);
  const Values values = steady_cycle(n, 24);
  const emmsp::Forecast forecast =
      emmsp::forecast(view(values, {24}), {.horizon = horizon, .floor = no_floor});
  const Values all = columns(forecast);
  CHECK(std::all_of(all.begin(), all.end(), [](double value) { return std::isfinite(value); }));
  const auto last_day = std::span(forecast.values).last(24);
  const auto [low, high] = std::minmax_element(last_day.begin(), last_day.end());
  CHECK(*high - *low > 8);  // Of 20. No trial can tell that the flat members are wrong.
  CHECK(forecast.intervals[1].lower.back() < 100);
  CHECK(forecast.intervals[1].upper.back() > 100);
}

TEST_CASE("a factor helps on a series too short for the analog members") {
  const Values price = noise(30, 114);
  Values values = noise(30, 115);
  for (int t = 0; t < 30; ++t) values[t] += 100 + t - 8 * price[t];
  emmsp::Series series = view(std::span(values).first(18), {12});
  const double without = mean_error(emmsp::forecast(series).values, std::span(values).last(12));
  series.factors = {{"price", price}};
  for (const Model model : ensembles) {
    const auto forecast = emmsp::forecast(series, {.model = model});
    CAPTURE(model);
    CHECK(mean_error(forecast.values, std::span(values).last(12)) < 0.4 * without);
  }
}

TEST_CASE("repair spares a reading that a factor explains, so its effect is learnt") {
  Values values = seasonal(207, 7, 116);
  Values sale(207);
  for (const int day : {60, 131, 203}) {
    sale[day] = 1;
    values[day] += 300;
  }
  values[90] = 900;
  emmsp::Series series = view(std::span(values).first(200), {7});
  CHECK(mentions(said(emmsp::forecast(series), Kind::outlier), "3 outliers"));
  series.factors = {{"sale", sale}};
  const emmsp::Forecast forecast = emmsp::forecast(series);
  CHECK(mentions(said(forecast, Kind::outlier), "1 outlier: 900 at"));
  CHECK(forecast.values[3] == Approx(values[203]).margin(30));
  CHECK(forecast.values[4] == Approx(values[204]).margin(5));
}
