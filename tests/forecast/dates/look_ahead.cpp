// What is learnt of dates and events must come from the values before the origin alone.
#include "forecast/dates/dated.hpp"

namespace samples {
namespace {

/// Each forecast of a backtest must have the bits of the forecast of the series cut off there.
void check_against_cut_series(const emmsp::Series& series, const emmsp::Options& options,
                              const emmsp::Origins& origins) {
  std::vector<emmsp::Series> cut;
  std::vector<Values> predictions;
  const auto keep = [&](const emmsp::Prediction& prediction) {
    cut.push_back(series);
    cut.back().values = series.values.first(prediction.origin);
    predictions.push_back(columns(prediction));
  };
  REQUIRE(backtest_one(series, options, {origins, false, false, keep}).error.empty());
  REQUIRE(std::ssize(cut) == origins.count);
  const auto together = emmsp::forecast(cut, options);
  for (std::size_t i = 0; i < cut.size(); ++i) {
    CAPTURE(i, cut[i].values.size(), options.holidays, series.factors.size());
    CHECK(distance(predictions[i], columns(together[i])) == 0);
  }
  CHECK(distance(predictions[0], columns(emmsp::forecast(cut[0], options))) == 0);
}

bool is_payday(Day day) { return Date(day).day() == std::chrono::day(20); }

Dated with_special_days(Steps steps) {
  const bool is_fine = steps == Steps::hourly || steps == Steps::shop_hours;
  Dated data(steps, is_fine ? day_of(2021, 6, 7) : day_of(2018, 1, 1), day_of(2022, 1, 8), 3);
  data.plant(is_payday, 15).plant(every_year(12, 24), -40).plant(every_year(7, 4), -30);
  data.values[data.values.size() / 2] = missing;
  return data;
}

}  // namespace

TEST_CASE("no look-ahead through recurring dates, holidays, events, flags or summaries") {
  const Steps steps =
      GENERATE(Steps::daily, Steps::hourly, Steps::weekly, Steps::business_days, Steps::shop_hours);
  CAPTURE(steps);
  Dated data = with_special_days(steps);
  const int day = steps == Steps::hourly ? 24 : steps == Steps::shop_hours ? 6 : 1;
  const emmsp::Origins origins{.count = 5, .stride = 5 * day + day / 3};
  emmsp::Options options{.horizon = 6};
  // Otherwise there would be nothing to look ahead through.
  REQUIRE_FALSE(causes_of(data.series(), emmsp::Cause::Kind::calendar, options).empty());
  check_against_cut_series(data.series(), options, origins);

  options.holidays = {"US"};
  options.events = {{day_of(2021, 8, 20), "fair"}, {day_of(2021, 12, 20), "fair"}};
  check_against_cut_series(data.series(), options, origins);

  data.flag.resize(data.values.size());
  for (std::size_t t = 5; t < data.values.size(); t += 11 * day) {
    data.flag[t] = 1;
    data.values[t] += 50;
  }
  options.summary = {emmsp::Summary::Statistic::sum, 4};
  check_against_cut_series(data.series(), options, origins);
}

TEST_CASE("a kind of holiday that is yet to come changes no earlier forecast") {
  // The first event at a weekend comes within the reach of some origins but not of others.
  Dated data(Steps::daily, day_of(2021, 1, 4), day_of(2022, 1, 16), 4);
  const Values drift = walk(static_cast<int>(data.values.size()), 4);
  for (std::size_t t = 0; t < drift.size(); ++t) data.values[t] += drift[t];
  emmsp::Options options{.horizon = 2};
  for (const Day day : {day_of(2021, 3, 2), day_of(2021, 6, 9), day_of(2022, 1, 15)}) {
    options.events.push_back({day, "fair"});
    data.plant([=](Day one) { return one == day || one == day + std::chrono::days(1); }, 30);
  }
  check_against_cut_series(data.series(), options, {.count = 12, .stride = 1});
}

TEST_CASE("no look-ahead in a series with several points on few days of the week") {
  Values values = noise(420, 5);
  const auto time_at = [](std::size_t t) {  // Three hours of Saturday and of Sunday.
    return day_of(2021, 1, 2) + std::chrono::hours(t / 6 * 168 + t % 6 / 3 * 24 + t % 3);
  };
  emmsp::Options options{.horizon = 2};
  for (std::size_t t = 0; t < values.size(); ++t) {
    values[t] += t % 51 < 3 ? 130 : 100;
    if (t % 51 == 0) options.events.push_back({std::chrono::floor<std::chrono::days>(time_at(t))});
  }
  check_against_cut_series({.values = values, .periods = Periods{6}, .time_at = time_at}, options,
                           {.count = 8, .stride = 5});
}

TEST_CASE("series of unlike calendars are backtested together as they are alone") {
  const Dated daily = with_special_days(Steps::daily);
  const Dated weekly = with_special_days(Steps::weekly);
  const Values plain = seasonal(200, 12, 6);
  const std::vector<emmsp::Series> all{daily.series(), view(plain, {12}), weekly.series()};
  const emmsp::Options options{.horizon = 9, .holidays = {"DE"}};
  const emmsp::BacktestOptions backtest_options{.origins = {.count = 3}, .baselines = false};
  const auto together = emmsp::backtest(all, options, backtest_options);
  for (std::size_t i = 0; i < all.size(); ++i) {
    CHECK(together[i].scores.at(0).mae ==
          backtest_one(all[i], options, backtest_options).scores.at(0).mae);
  }
}

}  // namespace samples
