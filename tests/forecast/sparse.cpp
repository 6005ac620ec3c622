// Counts, and sales that come seldom.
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
