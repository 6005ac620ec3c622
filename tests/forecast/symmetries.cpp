// What must hold between the forecasts of related series, and between the figures of one forecast.
#include <numeric>

#include "generator.hpp"
#include "support/catch.hpp"

using namespace samples;
using Kind = emmsp::Note::Kind;
using Statistic = emmsp::Summary::Statistic;

namespace {

/// Smooth, seasonal, two-sided, counted, lumpy and dated series, of several lengths.
std::vector<Drawn> varied_series(unsigned seed) {
  Random random(seed);
  std::vector<Drawn> all;
  const auto add = [&](std::string_view frequency, int length, const auto& mean,
                       const auto& around) {
    all.push_back(Drawn(random, frequency, length).fill(0, mean, around));
  };
  const auto wave = [](double level, double period) {
    return [=](int t) { return level + 10 * std::sin(2 * std::numbers::pi * t / period); };
  };
  double level = 0;
  add("M", 14, wave(50, 12), within(random, 0.05));
  add(
      "M", 70, [](int t) { return 100 * std::exp(0.02 * t); }, within(random, 0.03));
  add("Q", 30, wave(0, 4), [&](double mean) { return mean + random.normal(); });
  add("W", 130, wave(12, 52), as_counts(random));
  add("D", 150, wave(0, 7), [&](double) { return level += random.normal(); });
  add("D", 200, wave(0, 7), [&](double) { return random.chance(0.15) ? random.whole(1, 40) : 0; });
  add(
      "D", 90, [](int) { return 2.5; }, as_counts(random));
  add("h", 600, wave(30, 24), as_counts(random));
  add("D", 500, wave(100, 7), within(random, 0.03));
  for (int t = 0; t < 500; ++t) {
    if (std::chrono::year_month_day(all.back().day(t)).day() == std::chrono::day(3))
      all.back().values[t] *= 3;
  }
  return all;
}

std::vector<Drawn> times(std::vector<Drawn> all, double factor) {
  for (Drawn& one : all) {
    for (double& value : one.values) value *= factor;
  }
  return all;
}

double width_95(const emmsp::Forecast& forecast, int step) {
  return forecast.intervals.at(1).upper.at(step) - forecast.intervals[1].lower[step];
}

}  // namespace

TEST_CASE("negating a series negates its forecast and its total, apart from the floor") {
  const auto all = varied_series(1);
  emmsp::Options options{.horizon = 30, .floor = no_floor};
  if (GENERATE(false, true)) options.summary = emmsp::Summary{};
  const auto plain = forecast_each(all, options);
  auto negated = forecast_each(times(all, -1), options);
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (emmsp::Interval& band : negated[i].intervals) std::swap(band.lower, band.upper);
    Values back = columns(negated[i]);
    for (double& value : back) value = -value;
    CAPTURE(i);
    CHECK(back == columns(plain[i]));
  }
}

TEST_CASE("payments that have often been 0 are not forecast above it, but a deficit may close") {
  Values payments = intermittent(200, 1);
  for (double& value : payments) value = -value;
  CHECK(std::ranges::max(columns(emmsp::forecast(view(payments)))) == 0);
  Values deficit = noise(40, 2);
  for (int t = 0; t < 40; ++t) deficit[t] += 5 * t - 210;
  CHECK(emmsp::forecast(view(deficit)).values.back() == Approx(45).margin(8));
}

TEST_CASE("scaling a series scales its forecast, also where that ends its whole numbers") {
  const auto all = varied_series(2);
  const auto plain = forecast_each(all, {.horizon = 14});
  for (const double factor : {0.37, 6.0, 1e-7}) {
    const auto scaled = forecast_each(times(all, factor), {.horizon = 14});
    for (std::size_t i = 0; i < all.size(); ++i) {
      Values back = columns(scaled[i]);
      for (double& value : back) value /= factor;
      CAPTURE(factor, i);
      CHECK(distance(back, columns(plain[i])) < 1e-3 * width_95(plain[i], 0));
    }
  }
}

TEST_CASE("quantiles keep to packs of six, but not to a divisor that two levels share by chance") {
  Random random(11);
  Values packs(200);
  for (double& value : packs) value = 6 * random.count(3);
  const emmsp::Interval band = emmsp::forecast(view(packs)).intervals.at(0);
  for (const double bound : band.upper) CHECK(std::fmod(bound, 6) == 0);

  Values price(101, 1.0);
  for (int t = 3; t < 100; t += random.whole(2, 5)) price[t] = 2;
  price.back() = 1.375;
  Values sales(100);
  for (int t = 0; t < 100; ++t) sales[t] = 180 - 80 * price[t];
  emmsp::Series series = view(sales);
  series.factors = {{"price", price}};
  // Sales have been 100 and 20, and the price between leads to 70 on a line and 48 by its ratios.
  const double sold =
      emmsp::forecast(series, {.model = emmsp::Model::structural, .horizon = 1}).values.at(0);
  CHECK((sold > 45 && sold < 72 && sold != 60));
}

TEST_CASE("the first step does not depend on the horizon") {
  const auto all = varied_series(3);
  const auto alone = forecast_each(all, {.horizon = 1});
  for (const int horizon : {5, 24, 200}) {
    const auto longer = forecast_each(all, {.horizon = horizon});
    for (std::size_t i = 0; i < all.size(); ++i) {
      CAPTURE(horizon, i);
      CHECK(longer[i].values.at(0) == alone[i].values.at(0));
      CHECK(width_95(longer[i], 0) == width_95(alone[i], 0));
    }
  }
}

TEST_CASE("a statistic's point lies in its own 95% interval") {
  const auto all = varied_series(4);
  for (const Statistic statistic : {Statistic::sum, Statistic::mean, Statistic::max}) {
    for (const emmsp::Point point : {emmsp::Point::automatic, emmsp::Point::mean}) {
      const auto forecasts =
          forecast_each(all, {.horizon = 30, .point = point, .summary = {{statistic, 14}}});
      for (std::size_t i = 0; i < all.size(); ++i) {
        for (int run = 0; run < 3; ++run) {
          CAPTURE(statistic, point, i, run);
          CHECK(forecasts[i].values.at(run) >= forecasts[i].intervals[1].lower[run]);
          CHECK(forecasts[i].values[run] <= forecasts[i].intervals[1].upper[run]);
        }
      }
    }
  }
}

TEST_CASE("the peak of zeros and ones is at most 1") {
  Random random(5);
  for (const double share : {0.02, 0.2, 0.7, 0.97}) {
    for (const emmsp::Point point : {emmsp::Point::automatic, emmsp::Point::mean}) {
      Values values(300);
      for (double& value : values) value = random.chance(share) ? 1 : 0;
      const auto peak = emmsp::forecast(
          view(values, {7}),
          {.horizon = 30, .quantiles = {99.9}, .point = point, .summary = {{Statistic::max}}});
      CAPTURE(share, point);
      CHECK(std::ranges::max(columns(peak)) == 1);
      if (share > 0.5) CHECK(peak.values.at(0) > 0.9);
    }
  }
}

TEST_CASE("with the mean as the point, a sum equals the sum of its steps") {
  const auto all = varied_series(6);
  for (const int horizon : {6, 45}) {
    emmsp::Options options{.horizon = horizon, .point = emmsp::Point::mean};
    if (horizon > 6) options.ceiling = 105;
    const auto steps = forecast_each(all, options);
    options.summary = emmsp::Summary{};
    const auto sums = forecast_each(all, options);
    for (std::size_t i = 0; i < all.size(); ++i) {
      CAPTURE(horizon, i);
      const double total = std::accumulate(steps[i].values.begin(), steps[i].values.end(), 0.0);
      CHECK(sums[i].values.at(0) == Approx(total).epsilon(1e-12));
    }
  }
}

TEST_CASE("a value that recurs at its phase is never repaired, though its first time looked wild") {
  Random random(7);
  for (const auto& [frequency, cycle] :
       {std::pair{"M", 12}, {"D", 7}, {"h", 24}, {"h", 168}, {"W", 52}}) {
    for (const int times_seen : {1, 2, 4}) {
      const int length = 40 + 4 * cycle + random.whole(0, cycle);
      Drawn drawn(random, frequency, length);
      drawn.fill(
          0, [](int) { return 100; }, within(random, 0.02));
      const int latest = length - random.whole(3, cycle);
      for (int i = 0; i < times_seen; ++i) drawn.values[latest - i * cycle] *= random.between(4, 6);
      CAPTURE(frequency, cycle, times_seen);
      CHECK(said(emmsp::forecast(drawn.series()), Kind::outlier).empty() == (times_seen > 1));
    }
  }
}

TEST_CASE("a series that never falls is not forecast to fall, and the reverse") {
  Random random(8);
  for (int i = 0; i < 24; ++i) {
    double total = random.between(-50, 1000);
    const double busy = i % 2 == 0 ? 1 : 0.3;
    const auto reading = [&](double) {
      return total += random.chance(busy) ? std::exp(2 * random.normal()) : 0;
    };
    Drawn meter(random, i % 3 == 0 ? "h" : "D", random.whole(60, 400));
    meter.fill(
        0, [](int) { return 0; }, reading);
    if (i % 4 < 2) std::fill(meter.values.end() - 20, meter.values.end() - 3, missing);
    for (const double sign : {1, -1}) {
      Values path = forecast_each(times({meter}, sign), {.horizon = 40}).at(0).values;
      for (double& value : path) value *= sign;
      CAPTURE(i, sign);
      CHECK(path.at(0) >= total);
      CHECK(std::ranges::is_sorted(path));
    }
  }
}

TEST_CASE("a meter goes on from a large last increment, but not from a slip of the pen") {
  Random random(12);
  Drawn meter(random, "D", 200);
  meter.fill(
      0, [](int t) { return 1000 + 9 * t; },
      [&](double mean) { return mean + random.between(0, 3); });
  const double latest = meter.values.back();
  for (const auto& [reading, level] :
       {std::pair{latest + 500, latest + 500}, {10 * latest, latest}}) {
    meter.values.back() = reading;
    const emmsp::Forecast forecast = emmsp::forecast(meter.series(), {.horizon = 14});
    CHECK(forecast.values.back() == Approx(level + 9 * 14).margin(30));
    CHECK(said(forecast, Kind::outlier).empty() == (reading == level));
  }
  const Values short_history{100, 110, 120, 130, 190};
  CHECK(std::ranges::min(emmsp::forecast(view(short_history)).values) >= 190);
}

TEST_CASE("after two values far from the level, the interval holds the old level and the new") {
  Random random(9);
  for (const char* frequency : {"M", "D", "h", "W"}) {
    for (const double level : {0, 55, 140, 300, 5000}) {
      Drawn drawn(random, frequency, random.whole(20, 400));
      drawn.fill(
          0, [&](int t) { return t < drawn.known - 2 ? 100 : level; }, within(random, 0.03));
      const emmsp::Interval band = emmsp::forecast(drawn.series(), {.horizon = 3}).intervals.at(1);
      for (int h = 0; h < 3; ++h) {
        CAPTURE(frequency, level, drawn.known, h);
        CHECK(band.lower[h] <= std::min(level, 100.0));
        CHECK(band.upper[h] >= std::max(level, 100.0));
      }
    }
  }
}

TEST_CASE("a backtest equals its forecasts through a launch, a recurrence and a change of sign") {
  Random random(10);
  std::vector<Drawn> all(4, Drawn(random, "D", 130));
  double total = 0;
  all[0].fill(
      0, [](int t) { return t < 30 || (t > 80 && t < 110) ? 0 : 5; }, as_counts(random));
  all[1].fill(
      0, [](int t) { return t > 60 && t % 7 == 0 ? 900 : 100; }, within(random, 0.02));
  all[2].fill(
      0, [](int t) { return t < 15 ? -20 : 20; }, within(random, 0.1));
  all[3].fill(
      0, [](int t) { return t == 90 ? -9000 : (t == 30 || t == 70 ? 40 * t : 4); },
      [&](double mean) { return total += mean + random.between(0, 2); });
  all[3].values[50] = missing;
  for (const Drawn& drawn : all) {
    const emmsp::Options options{.horizon = 6};
    std::vector<Drawn> cut;
    std::vector<Values> predictions;
    const auto keep = [&](const emmsp::Prediction& prediction) {
      predictions.push_back(columns(prediction));
      cut.push_back(drawn);
      cut.back().known = static_cast<int>(prediction.origin);
    };
    backtest_one(
        drawn.series(), options,
        {.origins = {.stride = 1, .all = true}, .baselines = false, .on_prediction = keep});
    REQUIRE(cut.size() > 100);
    const auto forecasts = forecast_each(cut, options);
    for (std::size_t i = 0; i < cut.size(); ++i) {
      CAPTURE(&drawn - all.data(), cut[i].known);
      REQUIRE(columns(forecasts[i]) == predictions[i]);
    }
  }
}
