// Quantiles, limits, and the choice of the point forecast.
#include <numeric>

#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;
using emmsp::Point;

namespace {

std::vector<Values> varied_shapes() {
  Values skewed = noise(200, 92);
  for (double& value : skewed) value = std::exp(value);
  Values counts = noise(80, 93);
  for (double& value : counts) value = std::round(4 + value);
  return {seasonal(200, 7, 90),  walk(150, 91), skewed,     counts,
          intermittent(120, 94), {3, 5},        walk(9, 95)};
}

double mean_of(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

TEST_CASE("quantiles never cross, and equal the bounds that they stand for") {
  const Values percents{1e-6, 0.05, 1,    2.5, 5,  10,   24.9, 25,
                        49.9, 50,   50.1, 75,  90, 97.5, 97.6, 99.95};
  for (const Values& values : varied_shapes()) {
    for (const Model model : all_models) {
      const emmsp::Forecast forecast = emmsp::forecast(view(values, {7}), {.model = model,
                                                                           .levels = {80, 95, 99.9},
                                                                           .quantiles = percents,
                                                                           .point = Point::median});
      CAPTURE(model, values.size());
      const auto& quantiles = forecast.quantiles;
      REQUIRE(quantiles.size() == percents.size());
      for (std::size_t i = 1; i < percents.size(); ++i) {
        CAPTURE(quantiles[i].percent);
        REQUIRE(std::equal(quantiles[i - 1].values.begin(), quantiles[i - 1].values.end(),
                           quantiles[i].values.begin(), std::less_equal()));
      }
      const auto at = [&](double percent) {
        return quantiles[std::find(percents.begin(), percents.end(), percent) - percents.begin()]
            .values;
      };
      CHECK(forecast.values == at(50));
      CHECK(forecast.intervals[0].lower == at(10));
      CHECK(forecast.intervals[0].upper == at(90));
      CHECK(forecast.intervals[1].lower == at(2.5));
      CHECK(forecast.intervals[1].upper == at(97.5));
      CHECK(forecast.intervals[2].lower == at(0.05));
      CHECK(forecast.intervals[2].upper == at(99.95));
    }
  }
}

TEST_CASE("asking for other quantiles or levels changes none") {
  const Values values = seasonal(150, 7, 96);
  for (const Model model : all_models) {
    const auto few =
        emmsp::forecast(view(values, {7}), {.model = model, .levels = {}, .quantiles = {90}});
    const auto many =
        emmsp::forecast(view(values, {7}), {.model = model, .quantiles = {99, 90, 3}});
    CAPTURE(model);
    CHECK(few.values == many.values);
    CHECK(few.quantiles.at(0).values == many.quantiles.at(1).values);
  }
}

TEST_CASE("every number lies between the floor and the ceiling, and reaches them") {
  const Values values = seasonal(150, 12, 97);
  for (const Model model : all_models) {
    for (const Point point : {Point::median, Point::mean}) {
      const Values all = columns(emmsp::forecast(
          view(values, {12}),
          {.model = model, .floor = 95.5, .quantiles = {1, 99}, .point = point, .ceiling = 103.5}));
      CAPTURE(model, point);
      CHECK(*std::min_element(all.begin(), all.end()) == 95.5);
      CHECK(*std::max_element(all.begin(), all.end()) == 103.5);
    }
    // A ceiling below 0 takes the place of the floor that the values would imply.
    CHECK(emmsp::forecast(view(values, {12}), {.model = model, .ceiling = -2}).values ==
          Values(12, -2));
  }
}

TEST_CASE("the point forecast is the median, but the mean for sparse counts") {
  const auto point_of = [](const Values& values, Point point) {
    return emmsp::forecast(view(values), {.point = point}).values;
  };
  const Values sparse = intermittent(200, 98);
  CHECK(point_of(sparse, Point::automatic) == point_of(sparse, Point::mean));
  CHECK(point_of(sparse, Point::median) == Values(12, 0));
  CHECK(mean_of(point_of(sparse, Point::mean)) == Approx(mean_of(sparse)).epsilon(0.4));

  const Values skewed = varied_shapes()[2];
  CHECK(point_of(skewed, Point::automatic) == point_of(skewed, Point::median));
  CHECK(mean_of(point_of(skewed, Point::mean)) > 1.15 * mean_of(point_of(skewed, Point::median)));
  CHECK(columns(emmsp::forecast(view(skewed), {.point = Point::mean})).back() ==
        columns(emmsp::forecast(view(skewed))).back());
}

TEST_CASE("skewed values get skewed intervals") {
  const emmsp::Forecast forecast = emmsp::forecast(view(varied_shapes()[2]), {.floor = no_floor});
  const double median = mean_of(forecast.values);
  CHECK(mean_of(forecast.intervals[0].upper) - median >
        1.5 * (median - mean_of(forecast.intervals[0].lower)));
}

TEST_CASE("wape, bias and crps follow their definitions") {
  Values values = seasonal(160, 6, 99, 4);
  values[152] = missing;
  for (const Model model : all_models) {
    double size = 0, absolute = 0, excess = 0, pinball = 0;
    const auto add = [&](const emmsp::Prediction& prediction) {
      for (std::size_t h = 0; h < 6; ++h) {
        const double actual = values[prediction.origin + h];
        if (std::isnan(actual)) continue;
        size += std::abs(actual);
        absolute += std::abs(prediction.values[h] - actual);
        excess += prediction.values[h] - actual;
        for (int decile = 1; decile <= 9; ++decile) {
          const double miss = actual - prediction.quantiles[(decile - 1) * 6 + h];
          pinball += std::max(decile * miss, (decile - 10) * miss) / 10;
        }
      }
    };
    const emmsp::Origins origins{.count = 5};
    const emmsp::Backtest plain = backtest_one(
        view(values, {6}), {.model = model, .quantiles = {10, 20, 30, 40, 50, 60, 70, 80, 90}},
        {.origins = origins, .baselines = false, .on_prediction = add});
    const emmsp::Score score = backtest_one(view(values, {6}), {.model = model, .quantiles = {33}},
                                            {.origins = origins, .crps = true})
                                   .scores.at(0);
    CAPTURE(model);
    CHECK(std::isnan(plain.scores.at(0).crps));
    CHECK(score.wape == Approx(100 * absolute / size));
    CHECK(score.bias == Approx(100 * excess / size));
    CHECK(score.crps == Approx(2 * pinball / 9 / size));
  }
  const emmsp::Score of_zeros =
      backtest_one(view(Values(40, 0.0)), {}, {.crps = true}).scores.at(0);
  CHECK((std::isnan(of_zeros.wape) && std::isnan(of_zeros.bias) && std::isnan(of_zeros.crps)));
}
