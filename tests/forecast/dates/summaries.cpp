// Totals, means and peaks, with their own distributions.
#include <numeric>
#include <random>

#include "forecast/dates/dated.hpp"

namespace samples {
namespace {

using Statistic = emmsp::Summary::Statistic;

constexpr Statistic all_statistics[] = {Statistic::sum, Statistic::mean, Statistic::max};

double statistic_of(Statistic statistic, std::span<const double> run) {
  if (statistic == Statistic::max) return *std::max_element(run.begin(), run.end());
  const double sum = std::accumulate(run.begin(), run.end(), 0.0);
  return statistic == Statistic::sum ? sum : sum / static_cast<double>(run.size());
}

std::span<const double> run_of(std::span<const double> steps, std::size_t row, std::size_t step) {
  return steps.subspan(row * step, std::min(step, steps.size() - row * step));
}

}  // namespace

TEST_CASE("every model summarizes its steps, with ordered quantiles") {
  const Values values = seasonal(240, 12, 26);
  for (const emmsp::Model model : all_models) {
    emmsp::Options options{.model = model, .horizon = 12, .quantiles = {10, 50, 90}};
    const Values steps = emmsp::forecast(view(values, {12}), options).values;
    for (const Statistic statistic : all_statistics) {
      for (const auto& [step, rows] : {std::pair{0, 1}, {1, 12}, {5, 3}, {20, 1}}) {
        CAPTURE(model, statistic, step);
        options.summary = {statistic, step};
        const emmsp::Forecast summary = emmsp::forecast(view(values, {12}), options);
        REQUIRE(std::ssize(summary.values) == rows);
        CHECK(summary.horizon == 12);
        CHECK(summary.stride == static_cast<std::size_t>(step == 0 ? 12 : step));
        CHECK(said(summary, emmsp::Note::Kind::summary) ==
              (step == 5    ? "the last row covers only 2 of its 5 points"
               : step == 20 ? "the last row covers only 12 of its 20 points"
                            : ""));
        for (int row = 0; row < rows; ++row) {
          const auto& bands = summary.intervals;
          const Values rising{bands[1].lower[row], bands[0].lower[row], summary.values[row],
                              bands[0].upper[row], bands[1].upper[row]};
          CHECK(std::is_sorted(rising.begin(), rising.end(), std::less_equal()));
          for (int i = 0; i < 3; ++i) CHECK(summary.quantiles[i].values[row] == rising[i + 1]);
          CHECK(rising[2] == Approx(statistic_of(statistic, run_of(steps, row, summary.stride)))
                                 .epsilon(is_ensemble(model) ? 0.015 : 1e-12));
        }
      }
    }
  }
}

TEST_CASE("a summary keeps to what the limits of its steps allow") {
  const Values values = seasonal(240, 12, 27);
  for (const emmsp::Model model : all_models) {
    for (const Statistic statistic : all_statistics) {
      const emmsp::Options options{.model = model,
                                   .horizon = 7,
                                   .levels = {99.9},
                                   .floor = 99,
                                   .ceiling = 101,
                                   .summary = emmsp::Summary{statistic, 5}};
      const Values all = columns(emmsp::forecast(view(values, {12}), options));
      for (std::size_t i = 0; i < all.size(); ++i) {
        const int terms = statistic != Statistic::sum ? 1 : i % 2 == 0 ? 5 : 2;
        CAPTURE(model, statistic, i);
        CHECK(all[i] >= 99 * terms);
        CHECK(all[i] <= 101 * terms);
      }
    }
  }
}

TEST_CASE("a series' own step replaces the summary's") {
  const Values values = walk(60, 28);
  std::vector<emmsp::Series> series(2, view(values));
  series[1].summary_step = 2;
  emmsp::Options options{.horizon = 6, .summary = emmsp::Summary{Statistic::max, 3}};
  const auto together = emmsp::forecast(series, options);
  CHECK(together[0].values.size() == 2);
  options.summary->step = 2;
  CHECK(columns(together[1]) == columns(emmsp::forecast(series[0], options)));
  options.summary->step = -1;
  CHECK_THROWS_AS(emmsp::forecast(series, options), emmsp::Error);
}

TEST_CASE("a backtest scores whole runs, by the definitions") {
  const Values values{1, 3, 2, 6, 0, 4, 5, 3, missing, 4, 1, 9};
  Values actual;
  Values predicted;
  const auto keep = [&](const emmsp::Prediction& prediction) {
    CHECK(prediction.stride == 2);
    actual.insert(actual.end(), prediction.actual.begin(), prediction.actual.end());
    predicted.insert(predicted.end(), prediction.values.begin(), prediction.values.end());
  };
  const emmsp::Options options{
      .model = emmsp::Model::naive, .horizon = 4, .summary = emmsp::Summary{Statistic::sum, 2}};
  const emmsp::Score score =
      backtest_one(view(values), options, {{.count = 2}, false, false, keep}).scores.at(0);
  CHECK(predicted == Values{12, 12, 6, 6});
  CHECK(std::isnan(actual.at(2)));
  CHECK(Values{actual[0], actual[1], actual[3]} == Values{4, 8, 10});
  CHECK(score.mae == Approx(16.0 / 3));
  CHECK(score.rmse == Approx(std::sqrt(96.0 / 3)));
  CHECK(score.mase == Approx(16.0 / 3 / 4));  // The totals before the first origin are 4 and 8.
  CHECK(score.wape == Approx(100 * 16.0 / 22));
  CHECK(score.bias == Approx(100 * 8.0 / 22));
}

// Errors that are independent and errors that build up are the two extremes: bounds that took the
// one for the other would be out by a factor of three.
TEST_CASE("the steps' correlations tell noise from a random walk, in a backtest too") {
  std::mt19937 bits(9);
  std::normal_distribution<double> draw;
  Values noise, walk{1000};
  for (int t = 0; t < 600; ++t)
    noise.push_back(100 + draw(bits)), walk.push_back(walk.back() + draw(bits));
  emmsp::Options options{.horizon = 16, .correlations = true};
  const auto of = [&](std::span<const double> values) {
    return emmsp::forecast({.values = values, .periods = std::vector<int>()}, options).correlations;
  };
  const emmsp::StepCorrelations none{}, of_noise = of(noise).value_or(none),
                                        of_walk = of(walk).value_or(none);
  CHECK(of_noise[0] < 0.25);
  CHECK(of_noise[3] < 0.25);
  CHECK(of_walk[0] > 0.7);
  CHECK(of_walk[3] > 0.35);
  CHECK(of_walk.back() == of_walk[3]);

  const emmsp::Series series{.values = walk, .periods = std::vector<int>()};
  std::optional<emmsp::StepCorrelations> seen;
  emmsp::backtest({&series, 1}, options,
                  {.origins = {.count = 1}, .on_prediction = [&](const emmsp::Prediction& one) {
                     seen = one.correlations;
                   }});
  CHECK(seen == of(std::span(walk).first(walk.size() - 16)));
  options.model = emmsp::Model::naive;
  CHECK_FALSE(of(walk));
}

TEST_CASE("the intervals of totals and peaks cover noise and random walks") {
  constexpr int count = 150;
  constexpr int n = 200;
  constexpr int horizon = 12;
  const bool walks = GENERATE(false, true);
  const emmsp::Model model = GENERATE(emmsp::Model::automatic, emmsp::Model::naive);
  std::vector<Values> values(count);
  std::vector<emmsp::Series> series(count);
  for (int i = 0; i < count; ++i) {
    values[i] = (walks ? walk : noise)(n + horizon, 100 + i);
    series[i] = view(std::span(values[i]).first(n));
  }
  for (const Statistic statistic : {Statistic::sum, Statistic::max}) {
    const auto forecasts = emmsp::forecast(
        series, {.model = model, .horizon = horizon, .floor = no_floor, .summary = {{statistic}}});
    double covered = 0;
    double half_width = 0;
    for (int i = 0; i < count; ++i) {
      const double actual = statistic_of(statistic, std::span(values[i]).last(horizon));
      const emmsp::Interval& band = forecasts[i].intervals[0];
      covered += band.lower[0] <= actual && actual <= band.upper[0] ? 100.0 / count : 0;
      half_width += (band.upper[0] - band.lower[0]) / 2 / count;
    }
    CAPTURE(walks, model, statistic, half_width);
    // A few trials cannot prove that errors are independent, so the bounds for noise are cautious.
    const bool is_cautious = !walks && model == emmsp::Model::automatic;
    CHECK(covered > 65);
    CHECK(covered < (is_cautious ? 97 : 90));
    if (statistic == Statistic::max || model == emmsp::Model::naive) continue;
    // A walk's total has the variance 1 + 4 + ... + 144.
    const double ratio = half_width / (1.2816 * std::sqrt(walks ? 650 : horizon));
    CHECK(ratio > 0.7);
    CHECK(ratio < (is_cautious ? 2.2 : 1.3));
  }
}

}  // namespace samples
