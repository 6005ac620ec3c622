// Dates that are learnt from the series, with no list.
#include <set>

#include "forecast/dates/date_effects.hpp"
#include "forecast/dates/date_rules.hpp"
#include "forecast/dates/dated.hpp"

namespace samples {
namespace {

namespace forecasting = emmsp::forecasting;

std::set<std::string> rules_of(Day day) {
  std::set<std::string> names;
  const auto number = static_cast<int>(day.time_since_epoch().count());
  for (const int rule : forecasting::DateRules(number, false)) {
    names.insert(forecasting::describe_rule(rule));
  }
  return names;
}

bool is_good_friday(Day day) {
  const std::set<Day> fridays{day_of(2016, 3, 25), day_of(2017, 4, 14), day_of(2018, 3, 30),
                              day_of(2019, 4, 19), day_of(2020, 4, 10), day_of(2021, 4, 2)};
  return fridays.contains(day);
}

bool is_thanksgiving(Day day) {
  return day == Day(Date(day).year() / std::chrono::November / std::chrono::Thursday[4]);
}

bool is_last_monday_of_may(Day day) {
  return day == Day(Date(day).year() / std::chrono::May / std::chrono::Monday[std::chrono::last]);
}

Picks every_month(unsigned number) {
  return [=](Day day) { return Date(day).day() == std::chrono::day(number); };
}

enum class Noise { normal, heavy_tailed, counts, rare_counts, random_walk };

Values pure_noise(Noise kind, int n, unsigned seed) {
  Values values = kind == Noise::random_walk ? walk(n, seed) : noise(n, seed);
  std::mt19937 random(seed + 500'000);
  const auto uniform = [&] { return (random() + 0.5) / 4294967296.0; };
  for (double& value : values) {
    // Student's t with 4 degrees of freedom.
    if (kind == Noise::heavy_tailed) value /= std::sqrt(-std::log(uniform() * uniform()) / 2);
    if (kind == Noise::counts || kind == Noise::rare_counts) {
      // Knuth's draw from Poisson's distribution.
      const double bound = std::exp(kind == Noise::counts ? -4.0 : -0.3);
      value = 0;
      for (double product = uniform(); product > bound; product *= uniform()) ++value;
    } else if (seed % 2 == 0) {
      value += 100;  // Effects multiply if no value is negative, and add otherwise.
    }
  }
  return values;
}

}  // namespace

TEST_CASE("Easter falls on its known dates") {
  // With the earliest and the latest there can be, and the years that simpler rules get wrong.
  for (const Day easter :
       {day_of(1818, 3, 22), day_of(1886, 4, 25), day_of(1943, 4, 25), day_of(1954, 4, 18),
        day_of(1981, 4, 19), day_of(2000, 4, 23), day_of(2008, 3, 23), day_of(2024, 3, 31),
        day_of(2038, 4, 25), day_of(2049, 4, 18), day_of(2076, 4, 19), day_of(2285, 3, 22)}) {
    CAPTURE(static_cast<int>(Date(easter).year()));
    CHECK(rules_of(easter).contains("Easter Sunday"));
    CHECK(rules_of(easter + std::chrono::days(1)).contains("1 day after Easter"));
    CHECK_FALSE(rules_of(easter + std::chrono::days(7)).contains("Easter Sunday"));
  }
}

TEST_CASE("a rule picks the days that its name says") {
  for (Day day = day_of(1967, 1, 1); day < day_of(1973, 1, 1); day += std::chrono::days(1)) {
    const auto rules = rules_of(day);
    const Day tomorrow = day + std::chrono::days(1);
    CAPTURE(day.time_since_epoch().count());
    CHECK(rules.contains("the fourth Thursday of November") == is_thanksgiving(day));
    CHECK(rules.contains("the day after the fourth Thursday of November") ==
          is_thanksgiving(day - std::chrono::days(1)));
    CHECK(rules.contains("the last Monday of May") == is_last_monday_of_may(day));
    CHECK(rules.contains("day 28 of each month") == every_month(28)(day));
    CHECK(rules.contains("day 30 of each month") == every_month(30)(day));
    CHECK(rules.contains("the last day of each month") == every_month(1)(tomorrow));
    const auto works = [](Day one) { return std::chrono::weekday(one).iso_encoding() <= 5; };
    Day next = tomorrow;
    while (!works(next)) next += std::chrono::days(1);
    const bool ends_month = works(day) && Date(next).month() != Date(day).month();
    CHECK(rules.contains("the last working day of each month") == ends_month);
    CHECK(rules.contains("the last working day of each quarter") ==
          (ends_month && unsigned{Date(day).month()} % 3 == 0));
    Day pay_day(Date(day).year() / Date(day).month() / 25);
    while (!works(pay_day)) pay_day -= std::chrono::days(1);
    CHECK(rules.contains("day 25 of each month, or the working day before") == (day == pay_day));
  }
}

TEST_CASE("a planted date is found, named and forecast") {
  struct Planted {
    Steps steps;
    Picks picks;
    std::string name;
    Day end;
    int horizon;
  };
  for (const auto& [steps, picks, name, end, horizon] : std::vector<Planted>{
           {Steps::daily, every_year(12, 25), "25 December", day_of(2021, 12, 20), 10},
           {Steps::daily, is_good_friday, "2 days before Easter", day_of(2021, 3, 28), 10},
           {Steps::daily, is_thanksgiving, "the fourth Thursday of November", day_of(2021, 11, 20),
            10},
           {Steps::business_days, is_last_monday_of_may, "the last Monday of May",
            day_of(2021, 5, 24), 10},
           {Steps::daily, every_month(15), "day 15 of each month", day_of(2017, 3, 10), 10},
           {Steps::daily, every_month(30), "day 30 of each month", day_of(2017, 4, 25), 10},
           {Steps::hourly, every_year(7, 4), "4 July", day_of(2019, 7, 3), 48},
           {Steps::shop_hours, every_month(15), "day 15 of each month", day_of(2017, 3, 14), 12},
           // Every rule that picks the same weeks is as good, so the name is left open.
           {Steps::weekly, is_good_friday, "", day_of(2021, 3, 1), 8}}) {
    CAPTURE(steps, name);
    Dated data(steps, day_of(2016, 1, 4), end, 7);
    data.plant(picks, -40);
    emmsp::Options options{.horizon = horizon};
    const auto found = causes_of(data.series(), emmsp::Cause::Kind::calendar, options);
    REQUIRE_FALSE(found.empty());
    CHECK((found[0].name == name || name.empty()));
    CHECK(found[0].value == Approx(-40).margin(4));
    const emmsp::Forecast forecast = emmsp::forecast(data.series(), options);
    CHECK(data.mean_on(forecast, picks) == Approx(60).margin(5));
    CHECK(data.mean_on(forecast, picks, false) == Approx(100).margin(2));

    options.learn_dates = false;
    CHECK(causes_of(data.series(), emmsp::Cause::Kind::calendar, options).empty());
  }
}

TEST_CASE("a holiday that was seen once comes again by its own rule") {
  struct Region {
    std::vector<Day> days_off;  // The last is to be forecast.
    Day first;
    Day end;
    std::string name;
  };
  const auto in = day_of;
  for (const auto& [days_off, first, end, name] : std::vector<Region>{
           {{in(2024, 1, 1), in(2024, 5, 27), in(2024, 7, 4), in(2024, 9, 2), in(2024, 11, 28),
             in(2024, 12, 25), in(2025, 1, 1), in(2025, 5, 26), in(2025, 7, 4), in(2025, 9, 1),
             in(2025, 11, 27)},
            in(2024, 1, 1),
            in(2025, 11, 21),
            "Thanksgiving Day"},
           // Germany. The same date has come again since, as an ordinary day.
           {{in(2023, 10, 3), in(2023, 12, 25), in(2023, 12, 26), in(2024, 1, 1), in(2024, 3, 29),
             in(2024, 4, 1), in(2024, 5, 1), in(2024, 5, 9), in(2024, 5, 20), in(2024, 10, 3),
             in(2024, 12, 25), in(2024, 12, 26), in(2025, 1, 1), in(2025, 4, 18), in(2025, 4, 21),
             in(2025, 5, 1), in(2025, 5, 29)},
            in(2023, 9, 4),
            in(2025, 5, 22),
            "Ascension Day"},
           // Singapore, where Diwali follows the moon.
           {{in(2023, 12, 25), in(2024, 1, 1), in(2024, 2, 12), in(2024, 3, 29), in(2024, 5, 1),
             in(2024, 8, 9), in(2024, 10, 31), in(2024, 12, 25), in(2025, 1, 1), in(2025, 1, 29),
             in(2025, 1, 30), in(2025, 4, 18), in(2025, 5, 1), in(2025, 10, 20)},
            in(2023, 12, 4),
            in(2025, 10, 18),
            "Diwali"}}) {
    CAPTURE(name);
    const Picks is_off = [&days = days_off](Day day) { return std::ranges::count(days, day) > 0; };
    Dated data(Steps::daily, first, end, 11);
    data.plant(is_off, -70);
    const emmsp::Options options{.horizon = 14};
    const emmsp::Forecast forecast = emmsp::forecast(data.series(), options);
    for (int step = 0; step < options.horizon; ++step) {
      CAPTURE(step);
      CHECK(forecast.values[step] ==
            Approx(data.holds(forecast.origin + step, is_off) ? 30 : 100).margin(7));
    }
    CHECK(value_of(causes_of(data.series(), emmsp::Cause::Kind::calendar, options), name) < -60);
  }
}

TEST_CASE("a day that stood out once and is no holiday widens the days that it may fall on") {
  Dated data(Steps::daily, day_of(2023, 12, 4), day_of(2025, 9, 8), 12);
  data.plant(every_year(1, 1), -70).plant(every_year(7, 4), -70).plant(is_last_monday_of_may, -70);
  data.plant([](Day day) { return day == day_of(2024, 9, 11); }, -70);
  const emmsp::Forecast forecast = emmsp::forecast(data.series(), {.horizon = 5});
  for (int step = 0; step < 5; ++step) {
    CAPTURE(step);
    CHECK(forecast.values[step] == Approx(100).margin(7));
    // September's second Wednesday is now the 10th.
    CHECK((forecast.intervals.back().lower[step] < 36) == (step == 2 || step == 3));
  }
}

TEST_CASE("a holiday that has been both the fourth and the last Monday of May is the last") {
  Dated data(Steps::daily, day_of(2024, 1, 1), day_of(2027, 5, 22), 13);
  data.plant(is_last_monday_of_may, -40);
  const emmsp::Forecast forecast = emmsp::forecast(data.series(), {.horizon = 10});
  CHECK(data.mean_on(forecast, is_last_monday_of_may) == Approx(60).margin(5));
}

TEST_CASE("a shop that has closed on four Christmas Days is forecast to close") {
  Dated data(Steps::daily, day_of(2017, 1, 2), day_of(2021, 12, 20), 8);
  const Values scatter = noise(static_cast<int>(data.values.size()), 9);
  const double deviation = GENERATE(0, 30);
  for (std::size_t t = 0; t < scatter.size(); ++t) data.values[t] += deviation * scatter[t];
  data.plant(every_year(12, 25), -1000);
  for (double& value : data.values) value = std::max(value, 0.0);
  const emmsp::Forecast forecast = emmsp::forecast(data.series(), {.horizon = 7});
  CHECK(data.mean_on(forecast, every_year(12, 25)) < 5);
  CHECK(said(forecast, emmsp::Note::Kind::outlier).empty());
}

TEST_CASE("a series that is negative only on its special days has no floor at 0") {
  Dated data(Steps::daily, day_of(2019, 1, 7), day_of(2021, 3, 10), 9);
  data.plant(every_month(15), -150);
  CHECK(data.mean_on(emmsp::forecast(data.series(), {.horizon = 7}), every_month(15)) ==
        Approx(-50).margin(6));
}

TEST_CASE("times that are given one by one count for more than the frequency") {
  Dated data(Steps::shop_hours, day_of(2021, 1, 4), day_of(2021, 9, 14), 10);
  data.plant(every_month(15), -40);
  emmsp::Series with_frequency = data.series();
  with_frequency.frequency = "h";
  const auto effect = [](const emmsp::Series& series) {
    return causes_of(series, emmsp::Cause::Kind::calendar).at(0).value;
  };
  CHECK(effect(with_frequency) == effect(data.series()));
}

TEST_CASE("spikes on random days make no recurring dates") {
  int with_dates = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const int n = 400 + 5 * static_cast<int>(seed);
    Values values = noise(n, seed);
    std::mt19937 random(seed);
    const unsigned rarity = 20 + 30 * (seed % 4);
    for (double& value : values) {
      value +=
          50 + (random() % rarity == 0 ? (seed % 3 == 0 ? -45 : 500 + 9.0 * (random() % 100)) : 0);
    }
    const emmsp::Series series{
        .values = values, .frequency = "D", .start = day_of(2015, 1, 1 + seed % 28)};
    const forecasting::Input input(series);
    with_dates +=
        forecasting::find_date_effects(input, values, {0, n}, false, nullptr).empty() ? 0 : 1;
  }
  CHECK(with_dates <= 2);
}

TEST_CASE("pure noise has no recurring date") {
  std::string false_dates;
  int with_dates = 0;
  int all = 0;
  for (const auto& [frequency, year] : {std::pair{"D", 365}, {"W", 52}, {"h", 8760}}) {
    for (const Noise kind : {Noise::normal, Noise::heavy_tailed, Noise::counts, Noise::rare_counts,
                             Noise::random_walk}) {
      const bool is_hourly = year == 8760;
      for (int i = 0; i < (is_hourly ? 16 : 72); ++i, ++all) {
        const int n = year * (1 + i % (is_hourly ? 6 : 12)) / 2 + i;
        const Values values = pure_noise(kind, n, all);
        const emmsp::Series series{
            .values = values, .frequency = frequency, .start = day_of(2010, 1, 1 + i % 28)};
        const forecasting::Input input(series);
        std::vector<emmsp::Cause> causes;
        forecasting::find_date_effects(input, values, {0, n}, false, &causes);
        if (causes.empty()) continue;
        ++with_dates;
        false_dates += std::string(frequency) + " " + std::to_string(static_cast<int>(kind)) + " " +
                       std::to_string(n) + ": " + causes[0].name + "\n";
      }
    }
  }
  INFO(false_dates);
  CHECK(with_dates <= all / 200);
}

}  // namespace samples
