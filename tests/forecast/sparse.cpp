// Counts, and sales that come seldom.
#include <cmath>
#include <random>

#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;

TEST_CASE("a quiet spell does not make rare sales vanish from the forecast") {
  // 20 every 17 points, and then none for a little over two such spans.
  Values values(400, 0.0);
  for (int t = 5; t < 365; t += 17) values[t] = 20;
  for (const int horizon : {1, 3, 14}) {
    const emmsp::Forecast forecast =
        emmsp::forecast(view(values, {7}), {.horizon = horizon, .quantiles = {99}});
    CAPTURE(horizon);
    CHECK(forecast.values[0] > 0.15);
    CHECK(forecast.values[0] < 20.0 / 17);
    CHECK(forecast.quantiles[0].values[0] >= 1);
  }
}

TEST_CASE("the usual bounds of counts are whole numbers") {
  Values values = seasonal(200, 12, 90);
  for (double& value : values) value = std::round(5 * value);
  for (const double value : columns(emmsp::forecast(view(values, {12}))))
    CHECK(value == std::round(value));
}

// The rate is either fixed, or drawn anew about every 100 days. Its future is simulated here.
TEST_CASE("the interval of a long sum of counts is as wide as their rate is unsteady") {
  constexpr int count = 24, n = 1000, horizon = 91, futures = 200;
  const auto [rate, drifts] =
      GENERATE(std::pair{0.1, false}, std::pair{0.7, false}, std::pair{0.7, true});
  std::mt19937 bits(5);
  const auto uniform = [&] { return (static_cast<double>(bits()) + 0.5) / 0x1p32; };
  const auto next_day = [&, usual = rate, changes = drifts](double& now) {
    if (changes && uniform() < 0.01) now = usual * (0.2 + 1.6 * uniform());
    double sales = 0;
    for (double time = -std::log(uniform()); time < now; time -= std::log(uniform())) ++sales;
    return sales;
  };
  std::vector<Values> values(count, Values(n));
  Values rates(count, rate);
  std::vector<emmsp::Series> series;
  for (int i = 0; i < count; ++i) {
    for (double& value : values[i]) value = next_day(rates[i]);
    series.push_back(view(values[i], {7}));
  }
  const auto forecasts =
      emmsp::forecast(series, {.horizon = horizon, .summary = {{emmsp::Summary::Statistic::sum}}});
  double covered = 0, width = 0, middle = 0;
  for (int i = 0; i < count; ++i) {
    const double lower = forecasts[i].intervals[0].lower[0],
                 upper = forecasts[i].intervals[0].upper[0];
    width += (upper - lower) / count;
    middle += (upper + lower) / 2 / count;
    for (int future = 0; future < futures; ++future) {
      double now = rates[i], sum = 0;
      for (int step = 0; step < horizon; ++step) sum += next_day(now);
      covered += lower <= sum && sum <= upper ? 100.0 / count / futures : 0;
    }
  }
  CAPTURE(rate, drifts);
  CHECK(covered == Approx(81).margin(11));
  if (drifts) return;
  // The rate is only estimated, so an honest interval is somewhat wider than the counts' own.
  CHECK(width / (2 * 1.2816 * std::sqrt(rate * horizon)) == Approx(1.25).margin(0.35));
  CHECK(middle == Approx(rate * horizon).epsilon(0.12));
}
