// Flat panels, and series that carry their start and frequency.
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using namespace std::chrono;
using emmsp::Model;
using Kind = emmsp::Note::Kind;

TEST_CASE("a panel gives what its series give one by one") {
  std::vector<Values> each{{}, seasonal(90, 12, 80), {missing}, seasonal(40, 12, 81), {}};
  each[1][30] = missing;
  Values values;
  Values factor;
  std::vector<std::size_t> offsets{0};
  std::vector<std::size_t> factor_offsets{0};
  for (const Values& one : each) {
    const Values known = noise(static_cast<int>(one.size()) + 5, 82 + offsets.size());
    values.insert(values.end(), one.begin(), one.end());
    factor.insert(factor.end(), known.begin(), known.end());
    offsets.push_back(values.size());
    factor_offsets.push_back(factor.size());
  }
  const emmsp::Options options{.horizon = 5};
  const emmsp::PanelForecast all = emmsp::forecast_panel(
      {values, offsets, "M", {}, {}, {{"x", factor}}, factor_offsets}, options);

  REQUIRE(all.offsets == std::vector<std::size_t>{0, 0, 5, 5, 10, 10});
  for (const std::size_t i : {1, 3}) {
    emmsp::Series series = view(each[i], {12});
    series.factors = {{"x", std::span(factor).subspan(factor_offsets[i], each[i].size() + 5)}};
    const emmsp::Forecast alone = emmsp::forecast(series, options);
    const auto part = [&](const Values& flat) {
      return std::span(flat).subspan(all.offsets[i], 5);
    };
    CHECK(distance(part(all.values), alone.values) == 0);
    CHECK(distance(part(all.intervals[1].upper), alone.intervals[1].upper) == 0);
    CHECK(all.origins[i] == each[i].size());
    CHECK(all.periods[i] == std::array{12, 0});
  }
  REQUIRE(all.failures.size() == 3);
  CHECK(all.failures[1].series == 2);
  CHECK(mentions(all.failures[1].error, "no values"));
  CHECK(all.notes.at(0).series == 1);
  CHECK(all.notes.at(0).note.kind == Kind::gaps);
}

TEST_CASE("a panel whose arrays disagree is refused") {
  const Values values(10, 1.0);
  const std::vector<std::size_t> whole{0, 10};
  const std::vector<std::size_t> too_long{0, 11};
  const std::vector<std::size_t> backwards{0, 6, 4};
  const std::vector<emmsp::Time> starts(2);
  const emmsp::Panel bad[] = {{values, too_long},
                              {values, backwards},
                              {values, whole, "fortnightly"},
                              {values, whole, "D", starts},
                              {values, whole, "", std::span(starts).first(1)},
                              {values, whole, "D", {}, {}, {{"x", values}}},
                              {values, whole, "D", {}, {}, {{"x", values}}, too_long}};
  for (const emmsp::Panel& panel : bad) CHECK_THROWS_AS(emmsp::forecast_panel(panel), emmsp::Error);
  CHECK(emmsp::forecast_panel(emmsp::Panel{}).offsets.size() == 1);
}

TEST_CASE("a frequency gives the calendar's periods") {
  const Values values = seasonal(260, 52, 83);
  const auto periods_at = [&](std::string_view frequency) {
    return emmsp::find_periods({.values = values, .frequency = frequency});
  };
  CHECK(periods_at("h") == Periods{24, 168});
  CHECK(periods_at("15min") == Periods{96, 672});
  CHECK(periods_at("Q") == Periods{4});
  CHECK(periods_at("Y").empty());
  CHECK(periods_at("W") == Periods{52});
  CHECK(emmsp::find_periods({.values = walk(260, 84), .frequency = "W"}).empty());
  CHECK(emmsp::find_periods({.values = values, .periods = Periods{5}, .frequency = "h"}) ==
        Periods{5});
}

TEST_CASE("a start lets notes name times") {
  const Values values{1, missing, 3};
  const auto note = [&](year_month_day start, std::string_view frequency) {
    const emmsp::Series series{
        .values = values, .frequency = frequency, .start = local_days{start}};
    return said(emmsp::forecast(series, {.model = Model::naive}), Kind::gaps);
  };
  CHECK(note(2024y / 2 / 29, "M").ends_with("at 2024-03-31"));
  CHECK(note(2024y / 2 / 29, "6h").ends_with("at 2024-02-29 06:00:00"));
  CHECK_THROWS_AS(note(2024y / 2 / 29, ""), emmsp::Error);
}

TEST_CASE("advice names options in the caller's words, and by default no flags") {
  const Values values = walk(12, 85);
  emmsp::Options options{.horizon = 12};
  CHECK(backtest_one(view(values), options, {}).error.ends_with("a shorter horizon"));
  options.name_option = [](auto option, auto) { return "<" + std::string(option) + ">"; };
  CHECK(backtest_one(view(values), options, {}).error.ends_with("a shorter <horizon>"));
}
