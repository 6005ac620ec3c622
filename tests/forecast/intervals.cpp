// Intervals, the floor, and the quantiles behind them.
#include "forecast/classic/order_statistics.hpp"
#include "forecast/model/student.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;

TEST_CASE("order statistics agree with a sort, however wrong the hint") {
  Values values = noise(700, 40);
  for (double& value : values) value = value < -1 ? 0 : std::round(std::exp(6 * value) * 4) / 4;
  Values sorted = values;
  std::sort(sorted.begin(), sorted.end());
  emmsp::forecasting::OrderStatistics order;
  for (const double typical : {0.0, 1e-9, 3.0, 1e200}) {
    order.assign(values, typical);
    Values ranked;
    for (std::size_t rank = 1; rank <= values.size(); ++rank) ranked.push_back(order.at(rank));
    CHECK(ranked == sorted);
  }
}

TEST_CASE("Student's t agrees with printed tables") {
  const emmsp::forecasting::StudentTable table(Values{80, 95});
  CHECK(table.at(0, 1) == Approx(3.078).margin(1e-3));
  CHECK(table.at(0, 10) == Approx(1.372).margin(1e-3));
  CHECK(table.at(1, 1) == Approx(12.706).margin(1e-3));
  CHECK(table.at(1, 2) == Approx(4.303).margin(1e-3));
  CHECK(table.at(1, 5) == Approx(2.571).margin(1e-3));
  CHECK(table.at(1, 60) == Approx(2.000).margin(1e-3));
  CHECK(table.at(1, 120) == Approx(1.980).margin(1e-3));
}

TEST_CASE("one step ahead, the naive half-width is a rank among the last 56 changes") {
  const Values values = walk(300, 41);
  Values changes;
  for (int t = 244; t < 300; ++t) changes.push_back(std::abs(values[t] - values[t - 1]));
  std::sort(changes.begin(), changes.end());
  const emmsp::Forecast forecast = emmsp::forecast(
      view(values), {.model = Model::naive, .horizon = 1, .levels = {95, 50, 99.9}});
  const auto half = [&](int level) { return forecast.intervals[level].upper[0] - values.back(); };
  CHECK(half(0) == Approx(changes[55 - 1]));  // 57 * 0.95, rounded up.
  CHECK(half(1) == Approx(changes[29 - 1]));
  CHECK(half(2) > changes.back());
  CHECK(!said(forecast, emmsp::Note::Kind::intervals).empty());
}

TEST_CASE("with no trials, a point model's intervals are Student's t on the naive errors") {
  const Values values{10, 13, 9};
  const emmsp::Forecast forecast =
      emmsp::forecast(view(values), {.model = Model::naive, .horizon = 4, .floor = no_floor});
  const double deviation = std::sqrt((9 + 16) / 2.0);
  CHECK(forecast.intervals[1].upper[0] == Approx(9 + 4.3027 * deviation).epsilon(1e-4));
  CHECK(forecast.intervals[1].lower[3] == Approx(9 - 2 * 4.3027 * deviation).epsilon(1e-4));
}

TEST_CASE("a short trending series gets naive intervals that grow with the trend") {
  const Values values{10, 12, 14, 16, 18};
  const emmsp::Forecast forecast =
      emmsp::forecast(view(values), {.model = Model::naive, .horizon = 9});
  CHECK(forecast.intervals[0].upper[8] == Approx(18 + 1.5332 * 9 * 2).epsilon(1e-4));
}

TEST_CASE("intervals cover about what they promise") {
  Values values = seasonal(1500, 6, 42);
  if (GENERATE(false, true)) {
    const Values draws = noise(1500, 43);
    for (int t = 1; t < 1499; ++t) values[t] = draws[t] > 1 ? missing : values[t];
  }
  for (const emmsp::Score& score : backtest_one(view(values, {6}), {}, {}).scores) {
    CAPTURE(score.model);
    CHECK(score.coverage[0] == Approx(80).margin(6));
    CHECK(score.coverage[1] == Approx(95).margin(3));
  }
}

TEST_CASE("a note says when the floor stops a fall, unless the series has been 0 before") {
  Values values = noise(300, 45);
  for (int t = 0; t < 300; ++t) values[t] += 400 - 1.2 * t;
  const auto note = [&](const emmsp::Options& options) {
    return said(emmsp::forecast(view(values), options), emmsp::Note::Kind::floor);
  };
  CHECK(mentions(note({.horizon = 60}), "stops falling at 0"));
  CHECK(note({.horizon = 10}).empty());
  CHECK(note({.horizon = 60, .floor = 0}).empty());
  CHECK(note({.horizon = 60, .floor = no_floor}).empty());
  values[5] = 0;
  CHECK(note({.horizon = 60}).empty());
}

TEST_CASE("the floor is 0 until negative values are more than a few returns, unless it is set") {
  Values values = intermittent(100, 44);
  values[0] = 1;
  const auto lowest = [&](std::optional<double> floor) {
    const Values all = columns(emmsp::forecast(view(values), {.floor = floor}));
    return *std::min_element(all.begin(), all.end());
  };
  CHECK(lowest({}) == 0);
  CHECK(lowest(no_floor) < 0);
  CHECK(lowest(0.5) == 0.5);
  values[3] = values[50] = -1;
  CHECK(lowest({}) == 0);
  const Values with_returns = values;
  // Two in a row, a large one, and a last one that may be the first of many.
  for (const auto& [position, value] : {std::pair{51, -1}, {70, -40}, {99, -1}}) {
    values = with_returns;
    values[position] = value;
    CAPTURE(position);
    CHECK(std::ranges::min(columns(emmsp::forecast(view(values), {.repair_outliers = false}))) < 0);
  }
}
