// The summary kernel, against the steps that it summarizes.
#include <numeric>

#include "core/distribution.hpp"
#include "engine/ensemble_engine.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

TEST_CASE("a summary lies where its steps put it", "[small]") {
  constexpr int horizon = 7;
  constexpr int step = 5;  // So the second run has two steps.
  constexpr int runs = 2;
  constexpr int rows = 5;  // The forecast and its trials.
  const std::vector<double> values = samples::ordinary(200, 1);
  const engine::History history{values, {}, {}};
  engine::Engine engine({&history, 1});
  engine::EnsembleEngine ensemble(engine);

  engine::CombinationPlan plan;
  plan.members.resize(1);
  plan.deviates = {knot_deviate(1), knot_deviate(knot_count - 2)};
  std::vector<Target> targets;
  for (int row = 0; row < rows; ++row) {
    targets.push_back({0, 200 - horizon * row, horizon, row * Slot::size(horizon)});
    plan.places.push_back(targets.back().place);
    if (row > 0) plan.trials.push_back({row, targets.back().origin});
  }
  plan.combinations = {{.origin = 200,
                        .horizon = horizon,
                        .steps = horizon,
                        .trials = rows - 1,
                        .spacing = horizon,
                        .support = {.lowest = -1e100,
                                    .highest = 1e100,
                                    .lowest_ordinary = -1e100,
                                    .highest_ordinary = 1e100}}};
  ensemble.clear(rows * Slot::size(horizon));
  ensemble.write_random_walks(targets);
  const auto combined = [&](std::size_t count) {
    std::vector<double> output(3 * count);
    Diagnostics diagnostics;
    ensemble.combine(plan, output, {&diagnostics, 1});
    REQUIRE(diagnostics.has_forecast);
    return output;
  };
  const std::vector<double> steps = combined(horizon);
  plan.combinations[0].summary_step = step;
  const auto summary = [&](Summary::Statistic statistic) {
    plan.statistic = statistic;
    return combined(runs);
  };
  const auto sums = summary(Summary::Statistic::sum);
  const auto means = summary(Summary::Statistic::mean);
  const auto peaks = summary(Summary::Statistic::max);

  for (int run = 0; run < runs; ++run) {
    const int count = run == 0 ? step : horizon - step;
    double totals[3];  // Of the steps' medians, lower bounds and upper bounds.
    for (int column = 0; column < 3; ++column) {
      const double* first = &steps[column * horizon + run * step];
      const int place = column * runs + run;
      totals[column] = std::accumulate(first, first + count, 0.0);
      CHECK(means[place] == Approx(sums[place] / count));
      CHECK(peaks[place] > means[place]);
    }
    // The total is about as unsure as if the steps' errors moved as one, at most, and less sure
    // than if they were independent.
    const double width = sums[2 * runs + run] - sums[runs + run];
    CHECK(sums[run] == Approx(totals[0]).margin(0.01 * width));
    CHECK(width < 1.1 * (totals[2] - totals[1]));
    CHECK(width > (totals[2] - totals[1]) / std::sqrt(count));
  }
}

}  // namespace
}  // namespace emmsp
