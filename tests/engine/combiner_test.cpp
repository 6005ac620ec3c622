// The combiner against brute force, on what real members left in the slot table.
#include "engine/ensemble_fixture.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

/// Four members' forecasts from 8 origins, and the combinations of the first and the last three.
class CombinerFixture {
 public:
  static constexpr int rows = 8;

  CombinerFixture(const oracle::Repaired& series, const Combination& model) : fixture_({series}) {
    plan.members = {{0.5, 0, -1, -2}, {-1, 0.7, -0.5, -3, true}, {-1.7, -0.6, 0.5}, {-2, 0.7}};
    plan.deviates = {-9, -2.7764451051977934, -1.2, 0, 0.1, 1.5332062740589443, 3};
    post_members(model);
    for (const int row : {0, rows - 3, rows - 2, rows - 1}) {
      Combination task = model;
      task.origin = origin_of(row, model);
      task.row = task.trials = row;
      task.first_trial = static_cast<int>(plan.trials.size());
      task.steps = task.horizon;
      task.first_step = std::ssize(plan.combinations) * Slot::size(task.steps);
      task.first_output = std::ssize(output);
      for (int trial = row - 1; trial >= 0; --trial)
        plan.trials.push_back({trial, origin_of(trial, model)});
      plan.combinations.push_back(task);
      output.resize(output.size() + task.horizon * (1 + plan.deviates.size()));
    }
  }

  void run() {
    all_diagnostics.resize(plan.combinations.size());
    fixture_.ensemble.combine(plan, output, all_diagnostics);
  }

  void check_against_oracle() {
    run();
    for (const Combination& task : plan.combinations) {
      const auto expected = oracle::combine(fixture_.series[0], plan, task, forecasts_);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        CAPTURE(task.row, i);
        REQUIRE(output[task.first_output + i] == Approx(expected[i]).epsilon(0).margin(1e-8));
      }
    }
  }

  engine::CombinationPlan plan;
  std::vector<double> output;
  std::vector<Diagnostics> all_diagnostics;

 private:
  [[nodiscard]] int origin_of(int row, const Combination& model) const {
    return static_cast<int>(fixture_.series[0].values.size()) - (rows - 1 - row) * model.spacing;
  }

  void post_members(const Combination& model) {
    std::vector<Target> all;
    std::vector<BankRequest> banks;
    std::vector<RecentRequest> phases;
    std::vector<Target> walks;
    for (int row = 0; row < rows; ++row) {
      for (int m = 0; m < 4; ++m)
        all.push_back(fixture_.target(0, origin_of(row, model), model.horizon));
      const Target* own = &all[all.size() - 4];
      banks.push_back({own[0], {{{24, 2}}}, 0, 1, 12});
      phases.insert(phases.end(), {{own[1], 24, 3, 9, 1}, {own[2], 1, 9, 37}});
      walks.push_back(own[3]);
    }
    fixture_.make_room();
    fixture_.ensemble.write_filter_bank(banks, samples::random_filters());
    fixture_.ensemble.write_phase_quantiles(phases);
    fixture_.ensemble.write_random_walks(walks);
    forecasts_.resize(rows);
    for (std::size_t i = 0; i < all.size(); ++i) {
      // The second member misses the early rows, and the last one a late row.
      const bool sits_out = (i % 4 == 1 && i / 4 < 3) || (i % 4 == 3 && i / 4 == rows - 2);
      plan.places.push_back(sits_out ? -1 : all[i].place);
      forecasts_[i / 4].push_back(sits_out ? oracle::Distribution{} : fixture_.read(all[i]));
    }
  }

  samples::EnsembleFixture fixture_;
  std::vector<std::vector<oracle::Distribution>> forecasts_;
};

constexpr Combination plain_task{.horizon = 10,
                                 .spacing = 3,
                                 .log_cycles = -0.7,
                                 .support = {.lowest = -1e300,
                                             .highest = 1e300,
                                             .lowest_ordinary = -1e300,
                                             .highest_ordinary = 1e300,
                                             .usual_change = 0.8}};

TEST_CASE("the combiner is the oracle's at each horizon, with gaps in the trials", "[small]") {
  oracle::Repaired series{samples::ordinary(150, 1)};
  series.readings[133] = series.readings[147] = NAN;
  series.readings[140] = 500;
  Combination task = plain_task;
  for (const int horizon : {1, 2, 10, 70}) {
    CAPTURE(horizon);
    task.horizon = horizon;

    task.gives_mean = horizon % 10 == 0;
    CombinerFixture combiner(series, task);
    combiner.check_against_oracle();
    CHECK(combiner.all_diagnostics.back().has_forecast);
    CHECK(combiner.all_diagnostics.back().shift_position == -1);
  }
}

TEST_CASE("the combiner is the oracle's on sparse counts within limits", "[small]") {
  std::vector<double> counts = samples::ordinary(150, 2);
  for (double& value : counts) value = std::max(std::round(value), 0.0);
  Combination task = plain_task;
  task.support.lowest = task.support.lowest_ordinary = 0;
  task.support.highest = task.support.highest_ordinary = 4;
  task.support.grain = 1;
  task.is_sparse = true;
  task.gives_mean = GENERATE(false, true);
  CombinerFixture({counts}, task).check_against_oracle();
}

TEST_CASE("the combiner yields to a member that has seen a level shift", "[small]") {
  std::vector<double> values = samples::ordinary(150, 3);
  for (int t = 143; t < 150; ++t) values[t] += 50;
  CombinerFixture combiner({values}, plain_task);
  combiner.check_against_oracle();
  CHECK(combiner.all_diagnostics.front().shift_position == -1);
  CHECK(combiner.all_diagnostics.back().shift_position == 143);
}

TEST_CASE("the combiner holds both levels while a shift is undecided", "[small]") {
  std::vector<double> values = samples::ordinary(150, 3);
  for (int t = 148; t < 150; ++t) values[t] += 50;
  CombinerFixture combiner({values}, plain_task);
  combiner.check_against_oracle();
  const double* output = &combiner.output[combiner.plan.combinations.back().first_output];
  CHECK(output[6 * 10] - output[2 * 10] > 50);
}

TEST_CASE("the combiner turns to the members that know a recurring peak", "[small]") {
  std::vector<double> values = samples::ordinary(150, 5);
  for (int t = 10; t < 150; t += 24) values[t] += 200;
  Combination task = plain_task;
  task.gives_mean = GENERATE(false, true);
  const auto forecast_of_peak = [&] {
    CombinerFixture combiner({values}, task);
    combiner.plan.members[1].log_weight = -5;  // The one member that reads each phase.
    combiner.check_against_oracle();
    return combiner.output[combiner.plan.combinations.back().first_output + 4];
  };
  const double unaware = forecast_of_peak();
  task.periods[0] = 24;
  CHECK(forecast_of_peak() > unaware + 20);
}

TEST_CASE("the near steps fade into the far ones, and a monotone series keeps its direction",
          "[small]") {
  CombinerFixture combiner({samples::ordinary(150, 6)}, plain_task);
  combiner.run();
  Combination& task = combiner.plan.combinations.back();
  const double* output = &combiner.output[task.first_output];
  const std::vector<double> far(output, output + 10);
  task.near_steps = 4;
  combiner.plan.near_steps.assign(Slot::size(4), 100);
  combiner.run();
  const double near_shares[] = {1, 1, 0.8, 0.4, 0};
  for (int h = 0; h < 5; ++h) CHECK(output[h] == Approx(std::lerp(far[h], 100, near_shares[h])));
  task.support.direction = 1;
  combiner.run();
  CHECK(std::vector(output, output + 10) == std::vector(10, 100.0));
}

TEST_CASE("with no member's forecast, the combiner repeats the last value") {
  const std::vector<double> values = samples::ordinary(150, 4);
  CombinerFixture combiner({values}, plain_task);
  std::fill(combiner.plan.places.end() - 4, combiner.plan.places.end(), -1);
  combiner.run();
  const double* output = &combiner.output[combiner.plan.combinations.back().first_output];
  CHECK_FALSE(combiner.all_diagnostics.back().has_forecast);
  CHECK(output[9] == values.back());
  // The last deviate is 3, and the fourth step is twice as uncertain as the first.
  CHECK(output[7 * 10 + 3] == Approx(values.back() + 3 * 2 * plain_task.support.usual_change));
}

}  // namespace
}  // namespace emmsp
