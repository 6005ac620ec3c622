// Factors of every kind, in one series that stands alone.
#include "forecast/effects/shop.hpp"

namespace samples {
namespace {

using emmsp::Factor;
using Kind = emmsp::Note::Kind;

TEST_CASE("a price acts by its elasticity, and a negated series has the negated forecast") {
  const auto price = [](int t) { return 2 * (0.6 + 0.5 * chance_at(t, 1)); };
  Shop shop(
      150, 8, [&](int t) { return 900 * std::pow(price(t), -3); }, 1);
  shop.frequency = "W";
  shop.add("price", price);
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  CHECK(shop.worst_miss(forecast) < 0.1);
  for (double& value : shop.values()) value = -value;
  const emmsp::Forecast negated = emmsp::forecast(shop.series());
  for (int step = 0; step < 8; ++step)
    CHECK(negated.values[step] == Approx(-forecast.values[step]));
}

TEST_CASE("deals whose lift varies widely have their mean, and not their median, in a sum") {
  // A deal doubles sales three times in four, and else lifts them tenfold.
  const auto is_on = [](int t) { return t >= 1000 || chance_at(t, 16) < 0.2; };
  const auto lift = [&](int t) { return is_on(t) ? (chance_at(t, 17) < 0.25 ? 10 : 2) : 1; };
  Shop shop(
      1000, 1, [&](int t) { return 100 * lift(t); }, 16, 0.1);
  shop.add("deal", is_on);
  const emmsp::Forecast mean =
      emmsp::forecast(shop.series(), {.point = emmsp::Point::mean, .parts = true});
  CHECK(mean.values[0] == Approx(400).epsilon(0.2));
  CHECK(mean.parts[0].values[0] < 130);
  CHECK(emmsp::forecast(shop.series()).values[0] < 280);
}

TEST_CASE("load rises with both heat and cold") {
  const auto degrees = [](int t) { return -5 + 40 * chance_at(t, 2); };
  Shop shop(
      500, 14, [&](int t) { return 100 + 4 * std::abs(degrees(t) - 16); }, 2, 0.01);
  shop.add("temp", degrees);
  CHECK(shop.worst_miss(emmsp::forecast(shop.series())) < 0.08);
}

TEST_CASE("an effect that has changed is forecast at its latest size") {
  const auto wind = [](int t) { return chance_at(t / 6, 3) - 0.5; };
  constexpr int known = 24 * 400;
  Shop shop(
      known, 24, [&](int t) { return 100 - (t < known - 24 * 50 ? 10 : 60) * wind(t); }, 3, 0.01);
  shop.frequency = "h";
  shop.add("wind", wind);
  CHECK(shop.worst_miss(emmsp::forecast(shop.series(), {.model = emmsp::Model::structural})) <
        0.05);
}

TEST_CASE("words, and numbers that are codes, each have an effect of their own") {
  const auto kind = [](int t) { return std::floor(3 * chance_at(t, 4)); };
  const std::array lifts{1.0, 0.5, 1.3};
  Shop shop(
      300, 14, [&](int t) { return 100 * lifts.at(static_cast<int>(kind(t))); }, 4);
  const std::vector<std::string> words{"cloud", "rain", "sun", "Rain"};
  Factor& weather = shop.add("weather", kind);
  const bool has_words = GENERATE(true, false);
  weather.is_categorical = !has_words;
  if (has_words) {
    weather.words = words;
    std::replace(shop.factor(0).begin() + 300, shop.factor(0).end(), 1, 3);
  }
  CHECK(shop.worst_miss(emmsp::forecast(shop.series())) < 0.05);
  shop.factor(0)[3] = 7;
  if (has_words) CHECK(mentions(emmsp::forecast(std::vector{shop.series()})[0].error, "4 words"));
}

TEST_CASE("a flag may be one value or empty, and its first event is learnt at once") {
  const auto is_on = [](int t) { return (t >= 505 && t < 509) || t == 516; };
  Shop shop(
      511, 10, [&](int t) { return 100 * weekly_shape(t) * (is_on(t) ? 2.5 : 1); }, 5);
  shop.add("promo", [&](int t) { return is_on(t) ? 7 : missing; });
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  CHECK(shop.worst_miss(forecast) < 0.2);
  CHECK(forecast.notes.empty());
}

TEST_CASE("a closed shop sells nothing, and its closures do not lower its open days") {
  // It has been closed for the last days, or for years.
  const int closed_days = GENERATE(2, 1300);
  const int known = 400 + closed_days;
  const auto is_open = [&](int t) {
    return t % 7 != 6 && t != known + 3 && (t < 400 || t >= known);
  };
  Shop shop(
      known, 14, [&](int t) { return is_open(t) ? 100 * weekly_shape(t) : 0; }, 6);
  shop.add("open", is_open);
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  for (int step = 0; step < 14; ++step) {
    CAPTURE(closed_days, step);
    CHECK(forecast.values[step] == Approx(shop.truth(step)).epsilon(0.12));
  }
  CHECK(said(forecast, Kind::gaps).empty());
}

TEST_CASE("clouds lower a solar panel's days, and leave its nights at 0") {
  const auto cloud = [](int t) { return chance_at(t / 4, 15); };
  const auto sun = [](int t) { return std::max(5.5 - std::abs(t % 24 - 12), 0.0); };
  Shop shop(
      24 * 70, 24, [&](int t) { return 20 * sun(t) * (1 - 0.7 * cloud(t)); }, 15);
  shop.frequency = "h";
  shop.add("cloud", cloud);
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  for (int hour = 0; hour < 24; ++hour)
    CHECK(forecast.values[hour] == Approx(shop.truth(hour)).margin(sun(hour) > 0 ? 8 : 0.2));
}

TEST_CASE("a factor with no evidence has no effect at all, and a note says so") {
  Shop shop(
      300, 7, [](int t) { return 100 * weekly_shape(t); }, 7);
  const emmsp::Forecast plain = emmsp::forecast(shop.series());
  shop.add("noise", [](int t) { return t < 300 ? chance_at(t, 7) : 1e9; });
  shop.add("price", [](int t) { return t >= 300 ? 1.5 : 2.49 + 1e-9 * chance_at(t, 8); });
  shop.add("empty", [](int /*t*/) { return missing; });
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  CHECK(columns(forecast) == columns(plain));
  for (const char* name : {"'noise'", "'price'", "'empty'"})
    CHECK(mentions(said(forecast, Kind::factors), name));
}

TEST_CASE("useless factors are seldom given an effect") {
  int with_effect = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Shop shop(
        120, 4, [](int /*t*/) { return 100; }, 100 + seed, 0.1);
    shop.frequency = seed % 2 == 0 ? "W" : "D";
    const Values drift = walk(124, seed);
    shop.add("x", [&](int t) { return seed % 3 == 0 ? drift[t] : chance_at(t, seed); });
    with_effect += said(emmsp::forecast(shop.series()), Kind::factors).empty() ? 1 : 0;
  }
  CHECK(with_effect <= 3);
}

TEST_CASE("a coming value far outside the history is held, with a note") {
  const double far = GENERATE(1e4, 1e308);
  const auto spend = [](int t) { return chance_at(t, 9) - 0.2; };
  Shop shop(
      200, 3, [&](int t) { return 100 + 50 * spend(t); }, 9);
  shop.add("spend", spend);
  shop.factor(0).back() = far;
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  CHECK((forecast.values[2] > 135 && forecast.values[2] < 170));
  CHECK(mentions(said(forecast, Kind::factors), "far outside its history at 2021-07-25"));
  CHECK(forecast.intervals.front().upper[2] > 2 * forecast.values[2]);
  CHECK(forecast.intervals.front().upper[1] < 1.2 * forecast.values[1]);
}

TEST_CASE("a price keeps its elasticity past its history, and then levels off") {
  const int days_between_changes = GENERATE(1, 7);
  const std::array coming{10.0, 8.0, 7.0, 13.0, 3.0, 0.7, 0.0, 700.0};
  const auto price = [&](int t) {
    return t >= 413 ? coming.at(t - 413)
                    : 9 + std::floor(3 * chance_at(t / days_between_changes, 21)) / 2;
  };
  Shop shop(
      413, 8, [&](int t) { return 1e5 / std::pow(price(t), 2); }, 21);
  shop.add("price", price);
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  const emmsp::Interval& band = forecast.intervals.back();
  const auto width = [&](int step) {
    return (band.upper[step] - band.lower[step]) / forecast.values[step];
  };
  for (int step = 0; step < 5; ++step) {
    CAPTURE(days_between_changes, step);
    if (step < 4) CHECK(forecast.values[step] == Approx(shop.truth(step)).epsilon(0.1));
    CHECK((band.lower[step] < shop.truth(step) && shop.truth(step) < band.upper[step]));
  }
  CHECK((width(0) < width(1) && width(1) < width(2) && width(2) < 0.7));
  for (const int step : {5, 6})
    CHECK(forecast.values[step] == Approx(forecast.values[4]).epsilon(0.1));
  CHECK((forecast.values[7] > 200 && forecast.values[7] < forecast.values[3]));
  CHECK(mentions(said(forecast, Kind::factors), "far outside its history"));
}

TEST_CASE("a discount deeper than any before goes on raising sales, on the step that it acts on") {
  // With one depth it looks like a flag.
  const int depths = GENERATE(1, 2);
  const int lag = GENERATE(0, 1);
  const auto discount = [&](int t) {
    return t >= 400 ? (t == 402 ? 25 : 0)
                    : std::floor((depths + 1) * chance_at(t, 22)) * 10 / depths;
  };
  Shop shop(
      400, 6, [&](int t) { return 100 * std::exp(0.03 * discount(t - lag)); }, 22);
  shop.add("discount", discount);
  CAPTURE(depths, lag);
  CHECK(shop.worst_miss(emmsp::forecast(shop.series())) < 0.08);
}

TEST_CASE("a plan of many times the usual spending sells no less than a smaller one") {
  const std::array coming{1000.0, 2000.0, 4000.0, 10000.0, 20000.0};
  const auto spend = [&](int t) {
    return t >= 400 ? coming.at(t - 400) : 250 * std::floor(5 * chance_at(t, 24));
  };
  Shop shop(
      400, 5, [&](int t) { return 100 + spend(t) / 20; }, 24, 0.01);
  shop.add("spend", spend);
  const std::vector<double> sales = emmsp::forecast(shop.series()).values;
  CHECK(sales[1] == Approx(shop.truth(1)).epsilon(0.15));
  for (int step = 1; step < 5; ++step) CHECK(sales[step] > 0.95 * sales[step - 1]);
}

TEST_CASE("a response that has levelled off does not rise again past its history") {
  const auto spend = [](int t) { return t >= 400 ? 180 : 50 + 50 * chance_at(t, 23); };
  Shop shop(
      400, 1, [&](int t) { return 2 * std::min(spend(t), 80.0); }, 23, 0.01);
  shop.add("spend", spend);
  CHECK(shop.worst_miss(emmsp::forecast(shop.series())) < 0.1);
}

TEST_CASE("each fill gives the forecast of the factor that it stands for") {
  // The factor is given once in ten days.
  const auto knot = [](int t) { return 1 + std::round(64 * chance_at(t / 10, 10)) * 10; };
  const auto [fill, whole] = GENERATE_COPY(table<Factor::Fill, Course>({
      {Factor::Fill::zero, [=](int t) { return t % 10 == 0 ? knot(t) : 0; }},
      {Factor::Fill::last, knot},
      {Factor::Fill::linear,
       [=](int t) { return knot(t) + (knot(t + 10) - knot(t)) * (t % 10) / 10; }},
      {Factor::Fill::automatic,
       [=](int t) { return knot(t) + (knot(t + 10) - knot(t)) * (t % 10) / 10; }},
  }));
  const Course given = whole;
  Shop shop(
      321, 10, [&](int t) { return 500 + given(t); }, 10);
  Factor& factor = shop.add("x", given);
  const emmsp::Forecast expected = emmsp::forecast(shop.series());
  factor.fill = fill;
  for (int t = 0; t < 331; ++t) shop.factor(0)[t] = t % 10 == 0 ? given(t) : missing;
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  CHECK(distance(forecast.values, expected.values) < 2);
  CHECK(mentions(said(forecast, Kind::factors), "interpolation") ==
        (fill == Factor::Fill::automatic));
}

TEST_CASE("a past factor leads the series, and nothing reads it past an origin") {
  const auto orders = [](int t) { return chance_at(t, 11); };
  Shop shop(
      200, 6, [&](int t) { return 100 + 80 * orders(t - 3); }, 11, 0.01);
  shop.add("orders", orders).is_past = true;
  const emmsp::Forecast forecast = emmsp::forecast(shop.series());
  const emmsp::Interval& band = forecast.intervals.back();
  for (int step = 0; step < 6; ++step) {
    CAPTURE(step);
    // Once the known orders have passed, the interval must open up for the unknown ones.
    if (step < 3) CHECK(forecast.values[step] == Approx(shop.truth(step)).epsilon(0.05));
    CHECK((band.upper[step] - band.lower[step] > 60) == (step >= 3));
  }

  std::fill(shop.factor(0).begin() + 200, shop.factor(0).end(), 1e6);
  CHECK(columns(emmsp::forecast(shop.series())) == columns(forecast));
  Values last;
  const auto keep = [&](const emmsp::Prediction& prediction) { last = columns(prediction); };
  backtest_one(shop.whole(), {}, {{.count = 3, .stride = 1}, false, false, keep});
  CHECK(last == columns(forecast));
}

TEST_CASE("hot days that fall on one date are no recurring date") {
  const auto is_hot = [](int t) { return t % 365 == 349 || chance_at(t, 12) < 0.03; };
  Shop shop(
      1050, 7, [&](int t) { return is_hot(t) ? 160 : 100; }, 12, 0.01);
  shop.add("temp", [&](int t) { return (is_hot(t) ? 38 : 20) + chance_at(t, 13); });
  CHECK(causes_of(shop.series(), emmsp::Cause::Kind::calendar).empty());
}

TEST_CASE("the most factors there may be give a finite forecast that follows the one that acts") {
  const auto acting = [](int t) { return chance_at(t, 14); };
  Shop shop(
      400, 5, [&](int t) { return 100 + 60 * acting(t); }, 14);
  shop.add("acting", acting);
  for (unsigned f = 1; f < 64; ++f) {
    shop.add("x" + std::to_string(f),
             [&](int t) { return std::floor(50 * chance_at(t * t, 20 + f)); })
        .is_categorical = f % 8 == 0;
  }
  CHECK(shop.worst_miss(emmsp::forecast(shop.series())) < 0.08);
}

}  // namespace
}  // namespace samples
