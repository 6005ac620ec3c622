// What the series of a table teach each other, and the promises that they keep in doing so.
#include <thread>

#include "forecast/effects/shop.hpp"

namespace samples {
namespace {

class Table {
 public:
  Shop& add(Shop shop, const char* frequency, Day start) {
    Shop& added = shops.emplace_back(std::move(shop));
    added.id = "s" + std::to_string(shops.size() - 1);
    added.frequency = frequency;
    added.start = start;
    return added;
  }

  [[nodiscard]] std::vector<emmsp::Series> series(bool is_whole = false) const {
    std::vector<emmsp::Series> all;
    all.reserve(shops.size());
    for (const Shop& shop : shops) all.push_back(is_whole ? shop.whole() : shop.series());
    return all;
  }

  [[nodiscard]] emmsp::Forecast pooled(std::size_t index) const {
    const std::vector<emmsp::Series> all = series();
    return emmsp::forecast(all.at(index), {.pool = emmsp::learn_pool(all)});
  }

  std::deque<Shop> shops;
};

/// Toys peak in December and ice cream in July. All are known until the end of 2022.
double of_month(int month, bool is_toy) {
  return is_toy ? (month % 12 == 11 ? 3 : (month % 12 == 10 ? 1.5 : 1))
                : 1.5 - 0.7 * std::cos(2 * std::numbers::pi * month / 12);
}

Table toys_and_ice_cream(int count, int known = 60) {
  Table table;
  for (int i = 0; i < count; ++i) {
    table.add({known, 6, [&](int t) { return (50 + i) * of_month(t, i % 2 == 0); }, 10U + i}, "M",
              day_of(2018, 1, 1));
  }
  return table;
}

/// Each shop has a price of its own, and all have the elasticity -2.
Table priced(int count, int known) {
  Table table;
  for (int i = 0; i < count; ++i) {
    const auto price = [i](int t) { return 1 + chance_at(t, i); };
    const auto course = [&](int t) { return (100 + i) * std::pow(price(t), -2); };
    table.add({known, 4, course, 50U + i, 0.05}, "W", day_of(2020, 1, 6)).add("price", price);
  }
  return table;
}

TEST_CASE("noisy weekly series keep a peak of one week that they have all seen once") {
  Table table;
  const auto course = [](int t) { return t % 52 == 42 ? 250 : 100; };
  for (unsigned i = 0; i < 40; ++i)
    table.add({90, 8, course, 30 + i, 0.2}, "W", day_of(2020, 2, 3));
  const std::vector<emmsp::Series> all = table.series();
  std::array<double, 8> mean{};
  for (const emmsp::Forecast& one :
       emmsp::forecast(all, {.horizon = 8, .pool = emmsp::learn_pool(all)})) {
    for (int step = 0; step < 8; ++step) mean.at(step) += one.values[step] / 40;
  }
  for (int step = 0; step < 8; ++step) {
    CAPTURE(step);
    CHECK(mean.at(step) == Approx(course(90 + step)).epsilon(0.12));
  }
}

TEST_CASE("a product of eight months gets the December of the siblings that it is like") {
  Table table = toys_and_ice_cream(20, 56);
  const Shop& young =
      table.add({8, 6, [](int t) { return 70 * of_month(t, true); }, 1}, "M", day_of(2022, 1, 1));
  CHECK(young.worst_miss(emmsp::forecast(young.series())) > 0.5);
  CHECK(young.worst_miss(table.pooled(20)) < 0.15);

  const std::vector<emmsp::Series> all = table.series();
  double weight = 0;
  for (const emmsp::Cause& sibling :
       causes_of(all[20], emmsp::Cause::Kind::sibling, {.pool = emmsp::learn_pool(all)})) {
    CAPTURE(sibling.name, sibling.value);
    CHECK(std::stoi(sibling.name.substr(1)) % 2 == 0);
    CHECK(sibling.name != "s20");
    weight += sibling.value;
  }
  CHECK(weight == Approx(1).margin(0.1));
}

TEST_CASE("a young shop has the others' Christmas Eve and Good Friday") {
  const std::vector feasts{day_of(2020, 12, 24), day_of(2021, 12, 24), day_of(2022, 12, 24),
                           day_of(2021, 4, 2),   day_of(2022, 4, 15),  day_of(2023, 4, 7)};
  Table table;
  for (int i = 0; i < 6; ++i) {
    const Day start = i == 0 ? day_of(2022, 10, 1) : day_of(2020, 10, 1);
    const auto course = [&](int t) {
      return std::ranges::count(feasts, start + std::chrono::days(t)) > 0 ? 40 : 100;
    };
    table.add({static_cast<int>((day_of(2022, 12, 20) - start).count()), 120, course, 20U + i}, "D",
              start);
  }
  CHECK(table.shops[0].worst_miss(table.pooled(0)) < 0.12);
  const std::vector<emmsp::Series> all = table.series();
  const auto dates =
      causes_of(all[0], emmsp::Cause::Kind::calendar, {.pool = emmsp::learn_pool(all)});
  CHECK(dates.size() == 2);
  CHECK(value_of(dates, "24 December") == Approx(-60).margin(6));
  CHECK(value_of(dates, "2 days before Easter") == Approx(-60).margin(6));
}

TEST_CASE("a price that has never changed has the elasticity of the others") {
  Table table = priced(8, 100);
  const auto price = [](int t) { return t == 102 ? 1.2 : 1.6; };
  Shop& steady = table.add({100, 4, [&](int t) { return 200 * std::pow(price(t), -2); }, 2}, "W",
                           day_of(2020, 1, 6));
  steady.add("price", price);
  CHECK(steady.worst_miss(table.pooled(8)) < 0.1);
}

TEST_CASE("a shop that has never closed closes as the others do") {
  Table table;
  for (int i = 0; i < 3; ++i) {
    const auto is_open = [i](int t) { return t != 102 && (i == 0 || t % 17 != i); };
    table
        .add({100, 4, [&](int t) { return is_open(t) ? 100 : 0; }, 3U + i}, "D", day_of(2020, 1, 6))
        .add("open", is_open);
  }
  CHECK(table.pooled(0).values[2] == 0);
  CHECK(table.pooled(0).values[3] == Approx(100).epsilon(0.05));
}

TEST_CASE("unrelated series, constant ones and those of another step lose nothing by the pool") {
  Table table = toys_and_ice_cream(12);
  const Day start = day_of(2018, 1, 1);
  const Shop& flat = table.add({60, 6, [](int) { return 100; }, 4}, "M", start);
  const Shop& constant = table.add({60, 6, [](int) { return 7.5; }, 5, 0}, "M", start);
  const Shop& daily = table.add({200, 6, weekly_shape, 6}, "D", start);
  const Shop& meter = table.add({60, 6, [](int t) { return 1e4 + 10 * t; }, 7, 1e-5}, "M", start);
  CHECK(flat.worst_miss(table.pooled(12)) < flat.worst_miss(emmsp::forecast(flat.series())) + 0.01);
  CHECK(constant.worst_miss(table.pooled(13)) == 0);
  CHECK(columns(table.pooled(14)) == columns(emmsp::forecast(daily.series())));
  CHECK(columns(table.pooled(15)) == columns(emmsp::forecast(meter.series())));
}

TEST_CASE("any subset that holds the sample gives the same bytes, in any order, slice or thread") {
  Table table = toys_and_ice_cream(700, 24);
  for (int i = 0; i < 40; ++i) table.shops[i].start = day_of(2017, 1 + i % 12, 1);
  const std::vector<emmsp::Series> all = table.series();
  const std::vector<emmsp::Series> some(all.end() - 9, all.end());
  const std::vector<emmsp::Forecast> expected =
      emmsp::forecast(some, {.pool = emmsp::learn_pool(all)});

  std::vector<emmsp::Series> sample;
  for (const std::size_t index : emmsp::pool_sample(all)) sample.push_back(all[index]);
  CHECK((sample.size() > 512 && sample.size() < 560));
  std::ranges::reverse(sample);
  const emmsp::Options options{.pool = emmsp::learn_pool(sample)};
  std::vector<Values> found(some.size());
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (std::size_t first = 0; first < 3; ++first) {
    threads.emplace_back([&, first] {
      for (std::size_t i = first; i < some.size(); i += 3)
        found[i] = columns(emmsp::forecast(some[i], options));
    });
  }
  threads.clear();
  for (std::size_t i = 0; i < some.size(); ++i) CHECK(found[i] == columns(expected[i]));
  CHECK(found[0] != columns(emmsp::forecast(some[0])));
}

TEST_CASE("a backtest's forecast is that of the whole table cut off at the origin's time") {
  Table table = priced(6, 90);
  // One series begins among the origins, and one goes on after the others have ended.
  table.shops[4].start += std::chrono::weeks(70);
  table.shops[5].start += std::chrono::weeks(9);
  const std::vector<emmsp::Series> whole = table.series(true);
  int compared = 0;
  const auto compare = [&](const emmsp::Prediction& prediction) {
    const emmsp::Time end = *whole[0].start + std::chrono::weeks(prediction.origin);
    std::vector<emmsp::Series> cut;
    for (emmsp::Series series : whole) {
      const auto known = std::chrono::floor<std::chrono::weeks>(end - *series.start).count();
      if (known <= 0) continue;
      series.values = series.values.first(known);
      series.factors[0].values = series.factors[0].values.first(known + 4);
      cut.push_back(series);
    }
    CAPTURE(prediction.origin);
    CHECK(columns(emmsp::forecast(cut[0], {.pool = emmsp::learn_pool(cut)})) ==
          columns(prediction));
    ++compared;
  };
  backtest_one(whole[0], {.pool = emmsp::learn_pool(whole)},
               {{.count = 12, .stride = 3}, false, false, compare});
  CHECK(compared == 12);
}

}  // namespace
}  // namespace samples
