// Saying why: a forecast's parts, and what explain reports of its factors.
#include <numeric>

#include "forecast/effects/shop.hpp"

namespace samples {
namespace {

bool has_deal(int t) { return chance_at(t, 1) < 0.15 || t == 402; }
double price_at(int t) { return t == 405 ? 1.5 : 1.5 + chance_at(t, 2); }
double sky_at(int t) { return t == 407 || chance_at(t, 3) < 0.3 ? 1 : 0; }
bool is_open_at(int t) { return t % 30 != 18; }

/// Over the horizon, step 2 has a deal, step 5 a low price, step 7 rain and step 8 a closure.
Shop busy_shop() {
  static const std::vector<std::string> skies{"dry", "rain"};
  const auto course = [](int t) {
    return (is_open_at(t) ? 400 : 0) * (has_deal(t) ? 2 : 1) * std::pow(price_at(t), -2) *
           (sky_at(t) == 1 ? 0.8 : 1);
  };
  Shop shop(400, 14, course, 1);
  shop.add("deal", has_deal);
  shop.add("price", price_at);
  shop.add("sky", sky_at).words = skies;
  shop.add("open", is_open_at);
  return shop;
}

Values part_named(const emmsp::Forecast& forecast, const std::string& name) {
  const auto part = std::ranges::find(forecast.parts, name, &emmsp::Part::name);
  REQUIRE(part != forecast.parts.end());
  return part->values;
}

TEST_CASE("the parts add up to the point forecast, which they leave as it is") {
  using Statistic = emmsp::Summary::Statistic;
  const Shop shop = busy_shop();
  emmsp::Options options;
  options.summary = GENERATE(std::optional<emmsp::Summary>(), emmsp::Summary{Statistic::sum, 5},
                             emmsp::Summary{Statistic::mean, 0}, emmsp::Summary{Statistic::max, 7});
  const emmsp::Forecast plain = emmsp::forecast(shop.series(), options);
  options.parts = true;
  const emmsp::Forecast forecast = emmsp::forecast(shop.series(), options);
  CHECK(columns(forecast) == columns(plain));
  REQUIRE(forecast.parts.size() == 7);
  Values sums(forecast.values.size());
  Values all;
  for (const emmsp::Part& part : forecast.parts) {
    std::ranges::transform(sums, part.values, sums.begin(), std::plus());
    all.insert(all.end(), part.values.begin(), part.values.end());
  }
  CHECK(distance(sums, forecast.values) < 1e-9);

  Values streamed;
  const auto keep = [&](const emmsp::Prediction& prediction) {
    streamed.assign(prediction.parts.begin(), prediction.parts.end());
  };
  backtest_one(shop.whole(), options, {{.count = 3, .stride = 1}, true, false, keep});
  CHECK(streamed == all);
}

TEST_CASE("each cause's part stands where it acts, over a steady base") {
  const Shop shop = busy_shop();
  const emmsp::Forecast forecast = emmsp::forecast(shop.series(), {.parts = true});
  const Values base = part_named(forecast, "base");
  for (int step = 0; step < 14; ++step) {
    CAPTURE(step);
    CHECK(base[step] == Approx(100).epsilon(0.1));
    if (step == 8) continue;
    CHECK((part_named(forecast, "deal")[step] > 30) == has_deal(400 + step));
    CHECK((part_named(forecast, "sky")[step] < -10) == (sky_at(400 + step) == 1));
    CHECK(std::abs(part_named(forecast, "open")[step]) < 3);
  }
  CHECK(part_named(forecast, "price")[5] > 50);
  CHECK(part_named(forecast, "open")[8] == -base[8]);
  CHECK_THROWS_AS(emmsp::forecast(shop.series(), {.model = emmsp::Model::classic, .parts = true}),
                  emmsp::Error);
}

TEST_CASE("a factor's reported effect is what a second run with that change gives") {
  const auto mean_with = [](std::size_t factor, const std::function<double(double)>& change) {
    Shop shop = busy_shop();
    Values& values = shop.factor(factor);
    std::transform(values.begin() + 400, values.end(), values.begin() + 400, change);
    const Values forecast = emmsp::forecast(shop.series()).values;
    return std::accumulate(forecast.begin(), forecast.end(), 0.0) / 14;
  };
  const auto of_switch = [&](std::size_t factor) {
    return mean_with(factor, [](double) { return 1; }) -
           mean_with(factor, [](double) { return 0; });
  };
  const Shop shop = busy_shop();
  const auto causes = causes_of(shop.series(), emmsp::Cause::Kind::factor);
  REQUIRE(causes.size() == 4);
  CHECK(value_of(causes, "deal") == Approx(of_switch(0)));
  CHECK(value_of(causes, "sky=rain") == Approx(of_switch(2)));
  CHECK(value_of(causes, "open") == Approx(of_switch(3)));
  CHECK(value_of(causes, "price") == Approx(mean_with(1, [](double x) { return x + 1; }) -
                                            mean_with(1, [](double x) { return x; })));
  CHECK(value_of(causes, "price") < -30);
  CHECK(std::ranges::is_sorted(causes, std::greater(), &emmsp::Cause::importance));
}

}  // namespace
}  // namespace samples
