// Holidays from a list, the caller's events, and factors that flag events.
#include "forecast/dates/dated.hpp"

namespace samples {
namespace {

Picks just(Day day) {
  return [=](Day one) { return one == day; };
}

}  // namespace

TEST_CASE("an event that was never seen borrows from the others") {
  const Steps steps = GENERATE(Steps::daily, Steps::hourly);
  const Day coming = day_of(2021, 9, 8);
  Dated data(steps, day_of(2021, 3, 1), coming - std::chrono::days(1), 11);
  emmsp::Options options{.horizon = steps == Steps::daily ? 4 : 72, .events = {{coming, "new"}}};
  for (const Day day : {day_of(2021, 4, 6), day_of(2021, 5, 13), day_of(2021, 7, 19)}) {
    options.events.push_back({day, std::to_string(options.events.size())});
    data.plant(just(day), -30);
  }
  const emmsp::Forecast forecast = emmsp::forecast(data.series(), options);
  CHECK(data.mean_on(forecast, just(coming)) == Approx(70).margin(4));
  CHECK(data.mean_on(forecast, just(coming), false) == Approx(100).margin(3));
}

TEST_CASE("each event has its own effect, and so have the days beside it") {
  const Day end = day_of(2021, 9, 6);
  Dated data(Steps::daily, day_of(2019, 1, 7), end, 12);
  emmsp::Options options{.horizon = 14, .learn_dates = false};
  const auto days = [](int count) { return std::chrono::days(count); };
  for (int turn = 0; turn < 9; ++turn) {
    const Day sale = end + days(2 - 98 * turn);
    const Day closing = end + days(10 - 91 * turn);
    options.events.insert(options.events.end(), {{sale, "sale"}, {closing, "closing"}});
    data.plant(just(sale), 50).plant(just(sale + days(1)), -20);
    data.plant(just(closing), -60).plant(just(closing - days(1)), 25);
  }
  const auto causes = causes_of(data.series(), emmsp::Cause::Kind::holiday, options);
  CHECK(value_of(causes, "sale") == Approx(50).margin(5));
  CHECK(value_of(causes, "the day after sale") == Approx(-20).margin(4));
  CHECK(value_of(causes, "closing") == Approx(-60).margin(5));
  CHECK(value_of(causes, "the day before closing") == Approx(25).margin(4));

  const Dated ordinary(Steps::daily, day_of(2019, 1, 7), end, 12);
  const Values with = emmsp::forecast(data.series(), options).values;
  const Values without = emmsp::forecast(ordinary.series(), {.horizon = 14}).values;
  const Values planted{0, 0, 50, -20, 0, 0, 0, 0, 0, 25, -60, 0, 0, 0};
  for (std::size_t h = 0; h < planted.size(); ++h) {
    CAPTURE(h);
    CHECK(with[h] - without[h] == Approx(planted[h]).margin(4));
  }
}

TEST_CASE("a holiday that raises quiet nights and lowers busy days is reported as their sum") {
  Dated data(Steps::hourly, day_of(2021, 1, 4), day_of(2021, 5, 3), 15);
  emmsp::Options options{.horizon = 24, .learn_dates = false};
  for (int day = 9; day < 119; day += 15)
    options.events.push_back({day_of(2021, 1, 4) + std::chrono::days(day), "fair"});
  double change = 0;
  for (int t = 0; t < std::ssize(data.values); ++t) {
    const double wave = std::sin(2 * std::numbers::pi * t / 24);
    data.values[t] *= std::exp(1.5 * wave);
    if (t / 24 % 15 != 9) continue;
    change += data.values[t] * std::expm1(-0.7 * wave) / (8 * 24);
    data.values[t] *= std::exp(-0.7 * wave);
  }
  CHECK(value_of(causes_of(data.series(), emmsp::Cause::Kind::holiday, options), "fair") ==
        Approx(change).epsilon(0.2));
}

TEST_CASE("a holiday at a weekend is forecast on the day that it is observed") {
  // In the United States, 4 July 2021 was a Sunday, and the Monday after it was off.
  Dated data(Steps::business_days, day_of(2016, 1, 4), day_of(2021, 6, 28), 13);
  for (const Day off : {day_of(2016, 7, 4), day_of(2017, 7, 4), day_of(2018, 7, 4),
                        day_of(2019, 7, 4), day_of(2020, 7, 3)}) {
    data.plant(just(off), -40);
  }
  emmsp::Options options{.horizon = 10};
  const Values unlisted =
      emmsp::forecast(data.series(), {.horizon = 10, .learn_dates = false}).values;
  options.holidays = {"US"};
  const Values listed = emmsp::forecast(data.series(), options).values;
  for (std::size_t h = 0; h < listed.size(); ++h) {
    CAPTURE(h);
    CHECK(listed[h] - unlisted[h] == Approx(h == 5 ? -40 : 0).margin(5));
  }
}

TEST_CASE("a year outside the table of holidays is an error of its series alone") {
  const Dated early(Steps::daily, day_of(1980, 1, 7), day_of(1981, 1, 1), 14);
  const Dated late(Steps::daily, day_of(2050, 1, 3), day_of(2050, 12, 28), 14);
  const Dated within(Steps::daily, day_of(2050, 1, 3), day_of(2050, 12, 25), 14);
  const auto results = emmsp::forecast(std::vector{early.series(), late.series(), within.series()},
                                       {.horizon = 7, .holidays = {"US"}});
  CHECK(mentions(results[0].error, "1980"));
  CHECK(mentions(results[1].error, "2051"));
  CHECK(mentions(results[1].error, "US"));
  CHECK(results[2].error.empty());
}

TEST_CASE("a note says where holidays cannot be used") {
  const Dated data(Steps::daily, day_of(2020, 1, 6), day_of(2020, 5, 1), 15);
  const auto note = [](const emmsp::Series& series, emmsp::Model model) {
    return said(emmsp::forecast(series, {.model = model, .holidays = {"US"}}),
                emmsp::Note::Kind::holidays);
  };
  for (const emmsp::Model model : all_models) {
    CHECK(mentions(note(data.series(), model), "uses no holidays") == !is_ensemble(model));
  }
  emmsp::Series yearly = data.series();
  yearly.frequency = "Y";
  CHECK(mentions(note(yearly, emmsp::Model::automatic), "at most a quarter apart"));
  CHECK(mentions(note(view(data.values), emmsp::Model::automatic), "need timestamps"));
}

TEST_CASE("a flagged event is forecast, and is not called an outlier") {
  Values values = seasonal(1200, 7, 16);
  Values flag(values.size() + 7);
  for (const int t : {110, 470, 840, 1203}) {
    flag[t] = 1;
    if (t < std::ssize(values)) values[t] += 300;
  }
  emmsp::Series series = view(values, {7});
  const emmsp::Forecast unflagged = emmsp::forecast(series);
  CHECK(mentions(said(unflagged, emmsp::Note::Kind::outlier), "3 outliers"));
  series.factors = {{"promotion", flag}};
  for (const emmsp::Model model : ensembles) {
    const emmsp::Forecast forecast = emmsp::forecast(series, {.model = model});
    CHECK(said(forecast, emmsp::Note::Kind::outlier).empty());
    CHECK(forecast.values[3] - unflagged.values[3] == Approx(300).margin(40));
    CHECK(forecast.values[4] == Approx(unflagged.values[4]).margin(3));
  }
}

}  // namespace samples
