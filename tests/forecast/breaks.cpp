// Series whose recent past breaks with what came before.
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;

namespace {

struct Broken {
  Values values;
  Periods periods;
  int horizon;
  const char* kind;
};

/// Positive and varying, then hit by a step, a spike or an outage within its last points.
Broken broken_series(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const Periods all_periods[] = {{}, {4}, {7}, {12}, {24}, {6, 24}};
  const Periods& periods = all_periods[between(0, 5)];
  const int period = periods.empty() ? 1 : periods[0];
  const int n = seed % 3 == 0 ? between(12, 50) : between(50, 400);
  const double level = std::pow(10, between(1, 4));
  const double swing = 0.1 * between(0, 5);
  const double scatter = 0.02 * between(1, 8);
  Values values = noise(n, seed + 1);
  for (int t = 0; t < n; ++t) {
    values[t] = level * (1 + swing * std::sin(2 * std::numbers::pi * t / period)) *
                (1 + scatter * values[t]);
  }
  const int begin = n - between(1, seed % 2 == 0 ? 4 : std::min(n / 2, 30));
  const double rise = std::array{1.5, 3.0, 10.0, 50.0, 1000.0}[between(0, 4)];
  const struct {
    const char* kind;
    double factor;
    int length;
  } breaks[] = {{"step up", rise, n},
                {"step down", 1 / rise, n},
                {"spike", rise, between(1, 3)},
                {"outage", 0, between(1, 8)},
                {"gap", missing, between(1, 8)}};
  const auto& [kind, factor, length] = breaks[between(0, 4)];
  for (int t = begin; t < std::min(begin + length, n); ++t) values[t] *= factor;
  if (between(0, 2) == 0) {
    for (double& value : values) value = std::round(value);
  }
  return {values, periods, between(1, 24), kind};
}

}  // namespace

TEST_CASE("after a random step, spike or outage no forecast is absurd and no interval is empty") {
  std::vector<Broken> all;
  std::vector<emmsp::Series> series;
  all.reserve(900);
  for (unsigned seed = 0; seed < 900; ++seed) {
    const Broken& one = all.emplace_back(broken_series(seed));
    series.push_back(view(one.values, one.periods));
    series.back().horizon = one.horizon;
  }
  for (const Model model : ensembles) {
    const auto forecasts = emmsp::forecast(series, {.model = model});
    for (std::size_t seed = 0; seed < all.size(); ++seed) {
      const emmsp::Forecast& forecast = forecasts[seed];
      double record = 0;
      double least = HUGE_VAL;
      for (const double value : all[seed].values) {
        record = std::fmax(record, value);
        least = std::fmin(least, value);
      }
      bool has_width = true;
      for (const emmsp::Interval& band : forecast.intervals) {
        has_width = has_width && std::equal(band.lower.begin(), band.lower.end(),
                                            band.upper.begin(), std::less());
      }
      CAPTURE(model, seed, all[seed].kind, all[seed].values.size(), all[seed].periods,
              all[seed].horizon);
      REQUIRE(forecast.error.empty());
      CHECK(*std::max_element(forecast.values.begin(), forecast.values.end()) <= 2 * record);
      CHECK(has_width == (least < record));  // Rounding makes a few series constant.
    }
  }
}

TEST_CASE("one huge order at the end leaves the forecast near the usual level") {
  for (const int n : {15, 30, 120}) {
    Values values = noise(n, 80);
    for (double& value : values) value = std::round(20 + 3 * value);
    values.back() = 1000;
    const emmsp::Forecast forecast = emmsp::forecast(view(values));
    CAPTURE(n);
    CHECK(forecast.intervals[0].lower[5] < 25);
    CHECK(forecast.values[5] < (n < 24 ? 500 : 25));  // Repair needs 24 values to judge by.
  }
}

TEST_CASE("skewed noise that ends on two of its larger values has not shifted") {
  int reaching_them = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Values values = noise(600, seed);
    values[598] = values[599] = 2.3;
    for (double& value : values) value = 100 * std::exp(0.55 * value);
    const emmsp::Forecast forecast = emmsp::forecast(view(values), {.horizon = 40});
    CAPTURE(seed);
    CHECK(forecast.values.back() < values.back() / 2);
    reaching_them += forecast.intervals[0].upper.back() > values.back() ? 1 : 0;
  }
  CHECK(reaching_them <= 6);
}

TEST_CASE("a wild reading long ago, too early to be repaired, does not widen the intervals") {
  Values values = seasonal(900, 12, 81);
  const Values plain = columns(emmsp::forecast(view(values, {12})));
  values[GENERATE(0, 7)] = 1e9;
  CHECK(distance(columns(emmsp::forecast(view(values, {12}))), plain) < 1);
}

TEST_CASE("a few values after a long gap are forecast with what came before it") {
  const int after = GENERATE(1, 3, 20);
  const int gap = GENERATE(100, 600);
  Values values = seasonal(300 + gap + after + 12, 12, 82);
  std::fill_n(values.begin() + 300, gap, missing);
  for (const Model model : {Model::automatic, Model::structural}) {
    const auto known = std::span(values).first(values.size() - 12);
    const emmsp::Forecast forecast = emmsp::forecast(view(known, {12}), {.model = model});
    CAPTURE(model, gap, after);
    CHECK(distance(forecast.values, std::span(values).last(12)) < 6);
    CHECK(forecast.intervals[1].upper[0] - forecast.intervals[1].lower[0] > 2);
  }
}
