// What must hold for every series.
#include <map>

#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;
using Kind = emmsp::Note::Kind;

namespace {

/// The median is the first quantile. The forecast may be a mean, which skew can put past a bound.
bool is_finite_and_ordered(const emmsp::Forecast& forecast) {
  const Values all = columns(forecast);
  bool holds =
      std::all_of(all.begin(), all.end(), [](double value) { return std::isfinite(value); });
  const auto& bands = forecast.intervals;
  for (std::size_t h = 0; h < forecast.values.size(); ++h) {
    const Values ladder{bands[1].lower[h], bands[0].lower[h], forecast.quantiles[0].values[h],
                        bands[0].upper[h], bands[1].upper[h]};
    holds = holds && std::is_sorted(ladder.begin(), ladder.end());
  }
  return holds && !all.empty();
}

std::vector<emmsp::Series> every_prefix(const Values& values, const Periods& periods) {
  std::vector<emmsp::Series> series;
  for (std::size_t n = 1; n <= values.size(); ++n) {
    series.push_back(view(std::span(values).first(n), periods));
  }
  return series;
}

}  // namespace

TEST_CASE("each forecast of a backtest is the one made with the later values cut off") {
  Values values = seasonal(260, 6, 1);
  std::fill_n(values.begin(), 30, 0.0);
  values[120] = 900;
  values[200] = -4;
  std::fill_n(values.begin() + 150, 9, missing);
  values[231] = missing;
  const Values factor = walk(260, 2);
  const bool has_factor = GENERATE(false, true);
  const Periods periods = GENERATE(Periods{6}, Periods{6, 18});
  for (const Model model : all_models) {
    CAPTURE(has_factor, periods, model);
    emmsp::Series series = view(values, periods);
    if (has_factor) series.factors = {{"x", factor}};
    const emmsp::Options options{.model = model, .horizon = 4};
    std::vector<emmsp::Series> cut;
    std::vector<Values> predictions;
    const auto keep = [&](const emmsp::Prediction& prediction) {
      predictions.push_back(columns(prediction));
      cut.push_back(series);
      cut.back().values = series.values.first(prediction.origin);
      if (has_factor) cut.back().factors[0].values = std::span(factor).first(prediction.origin + 4);
    };
    backtest_one(
        series, options,
        {.origins = {.stride = 7, .all = true}, .baselines = false, .on_prediction = keep});
    REQUIRE(cut.size() > 30);
    const std::vector<emmsp::Forecast> forecasts = emmsp::forecast(cut, options);
    for (std::size_t i = 0; i < cut.size(); ++i) {
      CAPTURE(cut[i].values.size());
      REQUIRE(columns(forecasts[i]) == predictions[i]);
    }
  }
}

TEST_CASE("a backtest detects its period before its first origin") {
  Values values = walk(200, 3);
  const Values later = seasonal(400, 10, 4);
  values.insert(values.end(), later.begin(), later.end());
  const emmsp::Series series{.values = values};
  const emmsp::Options options{.model = Model::seasonal_naive, .horizon = 10};
  const emmsp::Backtest early = backtest_one(series, options, {.origins = {.count = 40}});
  CHECK(early.periods.empty());
  CHECK(mentions(said(early, Kind::period), "a period of 10"));
  CHECK(backtest_one(series, options, {.origins = {.count = 5}}).periods == Periods{10});
}

TEST_CASE("shifting or scaling a series shifts or scales its forecast") {
  // About 0, the season is additive whatever the scale.
  const Values values = seasonal(GENERATE(70, 330), 12, 5, 0);
  const std::pair<double, double> maps[] = {{1, -1e9},  {1e-12, 0},  {-3, 7},
                                            {1e300, 0}, {1e-300, 0}, {7e306, 0}};
  for (const Model model : all_models) {
    const emmsp::Options options{.model = model, .floor = no_floor};
    const Values plain = emmsp::forecast(view(values, {12}), options).intervals[0].upper;
    for (const auto& [scale, shift] : maps) {
      Values moved = values;
      for (double& value : moved) value = value * scale + shift;
      const emmsp::Interval band = emmsp::forecast(view(moved, {12}), options).intervals[0];
      Values back = scale > 0 ? band.upper : band.lower;
      for (double& value : back) value = (value - shift) / scale;
      INFO(emmsp::model_name(model) << " times " << scale << " plus " << shift);
      const bool has_single_precision = model == Model::automatic || model == Model::structural;
      CHECK(distance(back, plain) < (shift == -1e9 ? 1e-3 : has_single_precision ? 1e-5 : 1e-8));
    }
  }
}

TEST_CASE("a series gives the same result alone or among others") {
  const std::vector<Values> values{seasonal(400, 24, 6), walk(90, 7), {},
                                   seasonal(50, 12, 8),  {missing},   intermittent(120, 9)};
  const std::vector<Periods> periods{{24, 168}, {}, {}, {12}, {4}, {7}};
  std::vector<emmsp::Series> series;
  for (std::size_t i = 0; i < values.size(); ++i) series.push_back(view(values[i], periods[i]));
  for (const Model model : all_models) {
    const std::vector<emmsp::Forecast> together = emmsp::forecast(series, {.model = model});
    for (std::size_t i = 0; i < series.size(); ++i) {
      CAPTURE(model, i);
      if (values[i].size() > 1) {
        CHECK(columns(together[i]) == columns(emmsp::forecast(series[i], {.model = model})));
      } else {
        CHECK(mentions(together[i].error, "no values"));
        CHECK_THROWS_AS(emmsp::forecast(series[i], {.model = model}), emmsp::Error);
      }
    }
  }
}

TEST_CASE("output is finite and ordered for every length and awkward shape") {
  constexpr int n = 64;
  std::map<std::string, Values> shapes{
      {"noisy", seasonal(n, 4, 10)}, {"intermittent", intermittent(n, 11)}, {"gappy", walk(n, 12)}};
  for (int t = 0; t < n; ++t) {
    shapes["constant"].push_back(0.1);
    shapes["zero"].push_back(0);
    shapes["stepped"].push_back(t < 20 ? 1 : (t < 45 ? 5 : -2));
    shapes["periodic"].push_back(t % 4);
    shapes["straight"].push_back(t);
    shapes["huge"].push_back((t % 3 - 1) * 1.7e308);
    shapes["denormal"].push_back(t % 5 * 5e-324);
    shapes["spiked"].push_back(t == 10 ? 1e300 : t % 7);
    if (t % 5 > 1) shapes["gappy"][t] = missing;
  }
  const Periods periods = GENERATE(Periods{}, Periods{4}, Periods{4, 12});
  for (const auto& shape : shapes) {
    for (const Model model : all_models) {
      const auto forecasts = emmsp::forecast(every_prefix(shape.second, periods),
                                             {.model = model, .horizon = 6, .quantiles = {50}});
      const auto bad = std::find_if_not(forecasts.begin(), forecasts.end(), is_finite_and_ordered);
      CAPTURE(shape.first, periods, model);
      REQUIRE(bad - forecasts.begin() == n);
    }
  }
}

TEST_CASE("a short series that varies gets an interval of some width") {
  const Values values = seasonal(40, 12, 13);
  for (const Model model : all_models) {
    const auto forecasts = emmsp::forecast(every_prefix(values, {12}), {.model = model});
    for (std::size_t n = 2; n <= values.size(); ++n) {
      const emmsp::Forecast& forecast = forecasts[n - 1];
      CAPTURE(model, n);
      REQUIRE(forecast.intervals[0].lower[0] < forecast.intervals[0].upper[0]);
      REQUIRE(mentions(said(forecast, Kind::intervals), "Student") == !is_ensemble(model));
    }
  }
  Values settled(30, 5.0);
  settled[1] = 7;
  const auto band =
      emmsp::forecast(view(settled), {.model = Model::naive, .horizon = 2}).intervals[0];
  CHECK(band.lower[0] < band.upper[0]);
  Values launched(40, 0.0);
  launched.back() = 5;
  const emmsp::Interval sparse = emmsp::forecast(view(launched)).intervals[0];
  CHECK(sparse.lower[0] < sparse.upper[0]);
}

TEST_CASE("constant and exactly periodic series are continued") {
  for (const int n : {40, 400}) {
    const Values cycle{3, 8, 4, 4, 9, 1, 2};
    Values periodic;
    for (int t = 0; t < n + 7; ++t) periodic.push_back(cycle[t % 7]);
    const Values constant(n, 0.1);
    for (const Model model : {Model::automatic, Model::classic, Model::seasonal_naive}) {
      CAPTURE(n, model);
      const auto next = emmsp::forecast(view(std::span(periodic).first(n), {7}), {.model = model});
      CHECK(distance(next.values, std::span(periodic).last(7)) < 1e-6);
      const auto level = emmsp::forecast(view(constant, {7}), {.model = model});
      CHECK(distance(columns(level), Values(35, 0.1)) < 1e-12);
    }
  }
}

TEST_CASE("one wild reading barely moves a forecast") {
  const Values values = seasonal(480, 12, 14);
  const Values plain = columns(emmsp::forecast(view(values, {12})));
  for (const int back : {1, 5, 40, 300}) {
    for (const double wild : {-999.0, 1e10, 1e300}) {
      Values spoiled = values;
      spoiled[480 - back] = wild;
      const emmsp::Forecast forecast = emmsp::forecast(view(spoiled, {12}));
      CAPTURE(back, wild);
      CHECK(distance(columns(forecast), plain) < 1);
      CHECK(mentions(said(forecast, Kind::outlier), std::to_string(481 - back).c_str()));
    }
  }
}
