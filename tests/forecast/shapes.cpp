// Families of ordinary series. Told only the horizon, `auto` must stay near their true course.
#include <numeric>

#include "generator.hpp"
#include "support/catch.hpp"

using namespace samples;
namespace chrono = std::chrono;

namespace {

struct Family {
  const char* name;
  int count;
  int horizon;
  /// The most that the forecasts may lie from the expected values, as a share of their mean: on
  /// average, as a root mean square over the steps. No one series may lie four times as far.
  double tolerance;
  Drawn (*draw)(Random& random, int horizon);
};

Drawn flat_counts(Random& random, int horizon) {
  const double rate = random.between(2, 8);
  return Drawn(random, "D", random.whole(40, 150))
      .fill(
          horizon, [&](int) { return rate; }, as_counts(random));
}

Drawn first_week(Random& random, int horizon) {
  const double rate = random.between(4, 12);
  return Drawn(random, "D", random.whole(5, 12))
      .fill(
          horizon, [&](int) { return rate; }, as_counts(random));
}

Drawn late_launch(Random& random, int horizon) {
  const int idle = random.whole(150, 500);
  const double rate = random.between(1, 4);
  return Drawn(random, "D", idle + random.whole(25, 50))
      .fill(
          horizon, [&](int t) { return t < idle ? 0 : rate; }, as_counts(random));
}

Drawn weeks_after_launch(Random& random, int horizon) {
  return Drawn(random, "W", 40 + random.whole(5, 9))
      .fill(
          horizon, [](int t) { return t < 40 ? 0 : 100; }, within(random, 0.05));
}

Drawn two_short_seasons(Random& random, int horizon) {
  const int month = random.whole(2, 6);
  return Drawn(random, "M", random.whole(24, 30))
      .fill(
          horizon, [&](int t) { return (t + month) % 12 < 2 ? 500 : 0; }, within(random, 0.05));
}

Drawn yearly_wave(Random& random, int horizon) {
  const double phase = random.between(0, 6);
  const auto mean = [&](int t) {
    return 10 + 12 * std::sin(phase + 2 * std::numbers::pi * t / 365.25);
  };
  return Drawn(random, "D", 900).fill(horizon, mean, [&](double usual) {
    return usual + 3 * random.normal();
  });
}

Drawn slow_seller_with_returns(Random& random, int horizon) {
  const double rate = random.between(0.3, 0.8);
  Drawn drawn(random, "D", 300);
  drawn.fill(
      horizon, [&](int) { return rate; }, as_counts(random));
  for (const int t : {0, 111, 280}) drawn.values[t] = -1;
  return drawn;
}

Drawn payments(Random& random, int horizon) {
  const auto paid = [&](double) { return random.chance(0.25) ? -random.between(100, 300) : 0; };
  return Drawn(random, "D", 400)
      .fill(
          horizon, [](int) { return -50; }, paid);
}

Drawn peak_months(Random& random, int horizon) {
  const int month = random.whole(0, 11);
  const int width = random.whole(1, 3);
  const double peak = random.between(180, 400);
  const auto mean = [&](int t) { return (t + month) % 12 < width ? peak : 100; };
  return Drawn(random, "M", random.whole(24, 40)).fill(horizon, mean, within(random, 0.03));
}

Drawn weekly_job(Random& random, int horizon) {
  const int hour = random.whole(0, 167);
  const auto mean = [&](int t) {
    return (t + hour) % 168 < 2 ? 400 : 50 + 10 * std::sin(t * std::numbers::pi / 12);
  };
  return Drawn(random, "h", random.whole(520, 900)).fill(horizon, mean, within(random, 0.04));
}

Drawn short_season(Random& random, int horizon) {
  Drawn drawn(random, "D", random.whole(1100, 1500));
  const chrono::year_month_day opening(drawn.day(drawn.known + random.whole(2, 15)));
  const int length = random.whole(20, 35);
  const auto mean = [&](int t) {
    const chrono::year year = chrono::year_month_day(drawn.day(t)).year();
    for (const chrono::year begun : {year, year - chrono::years(1)}) {
      const auto days =
          (drawn.day(t) - chrono::local_days(begun / opening.month() / opening.day())).count();
      if (days >= 0 && days < length) return 80;
    }
    return 0;
  };
  return drawn.fill(horizon, mean, within(random, 0.08));
}

Drawn first_working_day(Random& random, int horizon) {
  Drawn drawn(random, "D", random.whole(400, 700));
  const auto mean = [&](int t) {
    const unsigned day{chrono::year_month_day(drawn.day(t)).day()};
    const unsigned weekday = chrono::weekday(drawn.day(t)).iso_encoding();
    return weekday <= 5 && day <= (weekday == 1 ? 3 : 1) ? 500 : 100;
  };
  return drawn.fill(horizon, mean, within(random, 0.04));
}

Drawn levelling_off(Random& random, int horizon) {
  const int length = random.whole(40, 70);
  const double middle = length - random.between(18, 26);
  const auto mean = [&](int t) { return 80 / (1 + std::exp((middle - t) / 7)); };
  return Drawn(random, "M", length).fill(horizon, mean, [&](double share) {
    return std::abs(share + 0.3 * random.normal());
  });
}

Drawn compounding(Random& random, int horizon) {
  const double rate = random.between(0.02, 0.06) * (random.chance(0.5) ? 1 : -1);
  const double season = random.chance(0.5) ? 0.15 : 0;
  const auto mean = [&](int t) {
    return 500 * std::exp(rate * t + season * std::sin(t * std::numbers::pi / 6));
  };
  return Drawn(random, "M", random.whole(36, 60)).fill(horizon, mean, within(random, 0.02));
}

Drawn random_walk(Random& random, std::string_view frequency, int length, int horizon) {
  Drawn drawn(random, frequency, length);
  double level = 500;
  return drawn.fill(
      horizon, [](int) { return 0; }, [&](double) { return level += random.normal(); });
}

std::vector<Drawn> draw_all(int count, unsigned seed, const std::function<Drawn(Random&)>& draw) {
  Random random(seed);
  std::vector<Drawn> all;
  all.reserve(count);
  for (int i = 0; i < count; ++i) all.push_back(draw(random));
  return all;
}

/// Of the coming values from the step `first` on.
double share_inside_80(const std::vector<Drawn>& all, const std::vector<emmsp::Forecast>& forecasts,
                       int first) {
  double inside = 0;
  double count = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const emmsp::Interval& band = forecasts[i].intervals.at(0);
    for (int h = first; h < std::ssize(band.lower); ++h, ++count) {
      const double value = all[i].values[all[i].known + h];
      inside += band.lower[h] <= value && value <= band.upper[h] ? 1 : 0;
    }
  }
  return inside / count;
}

}  // namespace

TEST_CASE("the forecast of each ordinary shape stays near its true course") {
  const Family families[] = {{"flat counts for a year", 12, 365, 0.2, flat_counts},
                             {"a first week", 40, 28, 0.25, first_week},
                             {"a launch after zeros", 20, 28, 0.3, late_launch},
                             {"weeks after a launch", 20, 13, 0.12, weeks_after_launch},
                             {"two short seasons", 20, 12, 0.25, two_short_seasons},
                             {"a yearly wave in days", 4, 365, 0.15, yearly_wave},
                             {"returns", 12, 28, 0.3, slow_seller_with_returns},
                             {"payments", 12, 28, 0.3, payments},
                             {"peak months", 40, 12, 0.05, peak_months},
                             {"a weekly job", 6, 168, 0.08, weekly_job},
                             {"a short season", 6, 60, 0.15, short_season},
                             {"the first working day", 6, 40, 0.04, first_working_day},
                             {"levelling off", 30, 12, 0.03, levelling_off},
                             {"compounding", 40, 12, 0.04, compounding}};
  for (const Family& family : families) {
    CAPTURE(family.name);
    const auto all = draw_all(family.count, 1,
                              [&](Random& random) { return family.draw(random, family.horizon); });
    const auto forecasts = forecast_each(all, {.horizon = family.horizon});
    Values distances;
    for (std::size_t i = 0; i < all.size(); ++i) {
      double squares = 0;
      double total = 0;
      for (int h = 0; h < family.horizon; ++h) {
        const double expected = all[i].expected[all[i].known + h];
        squares += std::pow(forecasts[i].values.at(h) - expected, 2);
        total += std::abs(expected);
      }
      distances.push_back(std::sqrt(squares * family.horizon) / total);
    }
    CHECK(std::accumulate(distances.begin(), distances.end(), 0.0) / family.count <
          family.tolerance);
    CHECK(std::ranges::max(distances) < 4 * family.tolerance);
    CHECK(share_inside_80(all, forecasts, 0) > 0.7);
  }
}

TEST_CASE("a random walk's 80% interval holds, also far ahead") {
  const auto days =
      draw_all(300, 2, [](Random& random) { return random_walk(random, "D", 200, 28); });
  CHECK(share_inside_80(days, forecast_each(days, {.horizon = 28}), 20) ==
        Approx(0.8).margin(0.09));
  const auto hours =
      draw_all(100, 3, [](Random& random) { return random_walk(random, "h", 600, 168); });
  CHECK(share_inside_80(hours, forecast_each(hours, {.horizon = 168}), 100) ==
        Approx(0.8).margin(0.12));
}

TEST_CASE("the 95% stock level for a fortnight seldom runs out, and is not far above need") {
  const std::function<double(Random&)> demands[] = {
      [](Random& random) { return random.count(4); },
      [](Random& random) { return random.count(4) + (random.chance(0.03) ? 70 : 0); },
      [](Random& random) {
        return random.chance(0.15) ? std::ceil(6 * std::exp(random.normal())) : 0;
      }};
  for (const auto& demand : demands) {
    CAPTURE(&demand - demands);
    const auto all = draw_all(60, 4, [&](Random& random) {
      return Drawn(random, "D", 365)
          .fill(
              0, [](int) { return 0; }, [&](double) { return demand(random); });
    });
    // The true distribution of the total, from many fortnights.
    Random random(5);
    Values totals(4000);
    for (double& total : totals) {
      for (int day = 0; day < 14; ++day) total += demand(random);
    }
    std::ranges::sort(totals);
    double runs_out = 0;
    double stock = 0;
    for (const auto& forecast :
         forecast_each(all, {.horizon = 14, .quantiles = {95}, .summary = emmsp::Summary{}})) {
      const double level = forecast.quantiles.at(0).values.at(0);
      runs_out +=
          static_cast<double>(totals.end() - std::ranges::upper_bound(totals, level)) / 4000 / 60;
      stock += level / 60;
    }
    CHECK(runs_out < 0.08);
    CHECK(stock < 1.3 * totals[3800]);
  }
}
