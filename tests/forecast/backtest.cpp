// Backtests and tuning.
#include "forecast/classic/fit_table.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;
using Kind = emmsp::Note::Kind;

namespace {

std::vector<std::size_t> origins_of(const Values& values, const emmsp::Options& options,
                                    const emmsp::Origins& origins) {
  std::vector<std::size_t> seen;
  const auto keep = [&](const emmsp::Prediction& prediction) { seen.push_back(prediction.origin); };
  backtest_one(view(values), options, {origins, false, false, keep});
  return seen;
}

}  // namespace

TEST_CASE("scores follow their definitions, and leave out missing values") {
  const Values values{1, 3, 2, 6, 0, 0, missing, 4};
  const emmsp::Backtest result =
      backtest_one(view(values, {2}), {.model = Model::naive, .horizon = 2},
                   {.origins = {.count = 2}, .baselines = false, .breakdown = true});
  const emmsp::Score& score = result.scores.at(0);  // The errors are 6, 6, none and 4.
  CHECK(score.origins == 2);
  CHECK(score.mae == Approx(16.0 / 3));
  CHECK(score.rmse == Approx(std::sqrt(88.0 / 3)));
  CHECK(score.smape == Approx(200));
  CHECK(score.mase == Approx(16.0 / 3 / 2));
  CHECK(score.mae_by_step == Values{6, 5});
  CHECK(score.mae_by_stretch == Values{6, 4});
  CHECK(result.stretches == std::vector<std::size_t>{4, 6});

  const Values zeros(40, 0.0);
  const emmsp::Score flat = backtest_one(view(zeros), {}, {}).scores.at(0);
  CHECK(flat.smape == 0);
  CHECK(std::isnan(flat.mase));
  CHECK(flat.coverage == Values{100, 100});
}

TEST_CASE("a backtest scores the raw value of a repaired outlier") {
  Values values = seasonal(200, 4, 60);
  values[198] = 4100;
  const emmsp::Backtest result = backtest_one(view(values, {4}), {}, {.origins = {.count = 1}});
  CHECK(result.scores[0].mae == Approx(1000).margin(5));
}

TEST_CASE("origins end one horizon before the end") {
  using Origins = std::vector<std::size_t>;
  Values values = walk(50, 61);
  const emmsp::Options naive{.model = Model::naive, .horizon = 10};
  CHECK(origins_of(values, naive, {}) == Origins{30, 40});
  CHECK(origins_of(values, naive, {.count = 3, .stride = 2}) == Origins{36, 38, 40});
  CHECK(origins_of(values, naive, {.all = true}) == Origins{10, 20, 30, 40});
  const emmsp::Options classic{.model = Model::classic, .horizon = 10, .window = 27};
  CHECK(origins_of(values, classic, {.stride = 1, .all = true}) == Origins{37, 38, 39, 40});
  values[29] = missing;
  CHECK(origins_of(values, naive, {.count = 9}) == Origins{10, 20, 40});
  CHECK(origins_of(walk(5000, 62), naive, {}).size() == 100);
  CHECK(mentions(backtest_one(view(Values(10, 1.0)), naive, {}).error, "too short"));
}

TEST_CASE("with all origins and no period given, the origins wait until one shows") {
  const emmsp::BacktestOptions all{.origins = {.all = true}, .baselines = false};
  const emmsp::Options options{.model = Model::seasonal_naive};
  const Values cycle = seasonal(2400, 24, 68);
  const emmsp::Backtest found = backtest_one({.values = cycle}, options, all);
  CHECK(found.periods == Periods{24});
  CHECK(found.scores.at(0).origins >= 85);
  CHECK(mentions(said(found, Kind::period), "the period of 24"));

  // Nothing is lost where no period comes, or where the model has no use for one.
  const Values random = walk(2400, 69);
  CHECK(backtest_one({.values = random}, options, all).scores.at(0).origins == 199);
  CHECK(backtest_one({.values = cycle}, {.model = Model::naive}, all).scores.at(0).origins == 199);
}

TEST_CASE("baselines score as they do when chosen") {
  Values values = seasonal(300, 12, 63);
  values[250] = 900;
  const emmsp::Backtest all = backtest_one(view(values, {12}), {.window = 7}, {});
  REQUIRE(all.scores.size() == 4);
  for (int i = 1; i < 4; ++i) {
    const emmsp::Backtest own = backtest_one(view(values, {12}), {.model = all_models[i]}, {});
    CHECK(own.scores.size() == 3);
    CHECK(all.scores[i].model == all_models[i]);
    CHECK(all.scores[i].rmse == own.scores[0].rmse);
    CHECK(all.scores[i].coverage == own.scores[0].coverage);
  }
}

TEST_CASE("a table that moves on in small steps makes each fit once and keeps it") {
  using namespace emmsp::forecasting;
  // At the longer horizon, the fits between an origin and its trials far outnumber a table's rows.
  const int horizon = GENERATE(6, 40);
  Job job;
  job.settings = ModelSettings({.model = Model::classic, .horizon = horizon}, {});
  Values zeros(2000);
  job.data.values = zeros;
  job.data.filled.resize(2000);
  std::fill_n(job.data.filled.begin() + 900, 50, 1);
  for (int origin = 20; origin < 2000 - horizon; ++origin) {
    if (!job.data.is_filled(origin - 1)) job.past_origins.push_back(origin);
  }
  FitTable table({&job, 1}, 0, true);
  std::vector<int> made(2000);
  std::array<int, most_trials> storage{};
  int steps = 0;
  int wrong = 0;
  for (; !table.is_last(); ++steps) {
    std::ptrdiff_t budget = 30'000;
    std::vector<PendingFit> rows;
    table.advance(budget, rows);
    for (const PendingFit& row : rows) {
      row.values[5] = row.n;
      *row.has_forecast = row.n % 2;
      ++made[row.n];
    }
    for (std::size_t origin = table.begin(); origin < table.end(); ++origin) {
      const int n = job.origins()[origin];
      if (!job.settings.can_fit(n)) continue;
      wrong += table.values(n)[5] != n;
      for (const int trial : list_trials(job, n, storage)) {
        wrong += table.values(trial)[5] != trial || table.has_forecast(trial) != (trial % 2 == 1);
      }
    }
  }
  CHECK(steps > 10);
  CHECK(wrong == 0);
  CHECK(*std::max_element(made.begin(), made.end()) == 1);
}

TEST_CASE("predictions stream in order over many batches, and progress ends at 1") {
  const std::vector<Values> values{walk(2200, 64), walk(1'000'100, 65), walk(2100, 66)};
  const std::vector<emmsp::Series> series{view(values[0]), view(values[1]), view(values[2])};
  Values shares;
  const emmsp::Options options{.model = Model::naive,
                               .horizon = 2000,
                               .levels = {},
                               .floor = no_floor,
                               .progress = [&](double share) { shares.push_back(share); }};
  std::vector<std::pair<std::size_t, std::size_t>> seen;
  int wrong = 0;
  const auto check = [&](const emmsp::Prediction& prediction) {
    seen.emplace_back(prediction.series, prediction.origin);
    wrong += prediction.values.back() != values[prediction.series][prediction.origin - 1];
  };
  emmsp::backtest(series, options, {{6000, 1}, false, false, check});
  CHECK(seen.size() == 200 + 6000 + 100);
  CHECK(std::is_sorted(seen.begin(), seen.end()));
  CHECK(wrong == 0);
  CHECK(shares.size() > 3);
  CHECK(std::is_sorted(shares.begin(), shares.end()));
  CHECK(shares.back() == 1);
}

TEST_CASE("one forecast of one series reports its progress along the way") {
  const Values values = seasonal(600, 12, 68);
  Values shares;
  emmsp::forecast(view(values, {12}), {.progress = [&](double share) { shares.push_back(share); }});
  CHECK(std::count_if(shares.begin(), shares.end(), [](double s) { return s > 0 && s < 1; }) > 3);
  CHECK(std::is_sorted(shares.begin(), shares.end()));
  CHECK(shares.back() == 1);
}

TEST_CASE("tuning gives each window's backtest errors, and chooses on the earlier origins") {
  const Values values = seasonal(600, 12, 67);
  const emmsp::Series series = view(values, {12});
  const emmsp::Tuning tuning =
      emmsp::tune({&series, 1}, {}, {.origins = {.count = 9}, .windows = {48, 5, 24, 590}}).front();
  REQUIRE(tuning.scores.size() == 3);
  CHECK(mentions(said(tuning, Kind::origins), "1 window longer than 48"));
  emmsp::WindowScore best{0, HUGE_VAL};
  for (const emmsp::WindowScore& score : tuning.scores) {
    const auto mae = [&](int n, int origins) {
      return backtest_one(view(std::span(values).first(n), {12}),
                          {.model = Model::classic, .window = score.window}, {{origins}, false})
          .scores[0]
          .mae;
    };
    CHECK(score.mae_choose == Approx(mae(600 - 36, 6)));
    CHECK(score.mae_check == Approx(mae(600, 3)));
    if (score.mae_choose < best.mae_choose) best = score;
  }
  CHECK(tuning.chosen == best.window);
}
