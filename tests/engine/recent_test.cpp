// The recent-value members against brute force, and the analog members' slots.
#include "engine/ensemble_fixture.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

TEST_CASE("the phase quantiles are the oracle's on random shapes, with ties and gaps", "[small]") {
  oracle::Repaired counts{samples::ordinary(500, 2)};
  for (double& value : counts.values) value = std::max(std::round(value), 0.0);
  oracle::Repaired gappy{samples::ordinary(500, 3)};
  for (int t = 1; t < 500; ++t)
    gappy.readings[t] = t % 6 == 1 || t % 50 > 40 ? NAN : gappy.values[t];
  samples::EnsembleFixture fixture({{samples::ordinary(500, 1)}, counts, gappy});

  std::mt19937 random(4);
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  std::vector<RecentRequest> requests{{fixture.target(0, 500, 2), 1, 80, most_recent_values},
                                      {fixture.target(0, 1, 2), 1, 3, 9},
                                      {fixture.target(2, 480, 6), 12, 3, 9}};
  for (int i = 0; i < 45; ++i) {
    const int period = between(1, 30);
    const int origin = between(period, i % 2 == 0 ? 500 : 3 * period);
    requests.push_back({fixture.target(i % 3, origin, between(1, 40)), period, 1.0 * between(1, 9),
                        between(1, 35), between(0, 4), between(1, 3)});
  }
  fixture.make_room();
  fixture.ensemble.write_phase_quantiles(requests);
  CHECK(fixture.read(requests[2].target).steps.empty());  // One of its phases is never seen.
  for (const RecentRequest& request : requests) {
    const Target& target = request.target;
    CAPTURE(target.series, target.origin, request.period, request.cycles, request.blur);
    const auto expected = oracle::phase_quantiles(fixture.series[target.series], request);
    CHECK(samples::misfit(fixture.read(target), expected, 1) < 1e-10);
  }
}

TEST_CASE("origins that share their phases get what each would get alone", "[small]") {
  oracle::Repaired gappy{samples::ordinary(200, 3)};
  for (int t = 1; t < 200; ++t) gappy.readings[t] = t % 12 == 5 && t < 40 ? NAN : gappy.values[t];
  samples::EnsembleFixture fixture({gappy});
  for (const auto& [period, horizon, spacing, blur] : {std::array{12, 12, 4, 0},
                                                       {7, 28, 7, 0},
                                                       {12, 5, 3, 2},
                                                       {12, 12, 3, 1},
                                                       {1, 9, 1, 0},
                                                       {12, 3, 4, 0}}) {
    std::vector<RecentRequest> requests;
    for (int origin = period + 1; origin <= 90; origin += spacing)
      requests.push_back({fixture.target(0, origin, horizon), period, 3, 6, blur, 2});
    fixture.make_room();
    fixture.ensemble.write_phase_quantiles(requests);
    for (const RecentRequest& request : requests) {
      CAPTURE(period, horizon, spacing, blur, request.target.origin);
      const oracle::Distribution together = fixture.read(request.target);
      CHECK(samples::misfit(together, oracle::phase_quantiles(gappy, request), 1) < 1e-10);
      fixture.ensemble.write_phase_quantiles({&request, 1});
      CHECK(samples::misfit(together, fixture.read(request.target), 1) == 0);
    }
  }
}

TEST_CASE("a year's phases are its dates, wherever the leap days fall", "[small]") {
  samples::EnsembleFixture fixture({{samples::ordinary(2500, 9)}});
  for (const int leap_day : {-20'000, -3, 700, 2499, 2510}) {
    const RecentRequest request{fixture.target(0, 2500, 40), 365, 3, 13, 0, 1, 0, leap_day};
    fixture.make_room();
    fixture.ensemble.write_phase_quantiles({&request, 1});
    CAPTURE(leap_day);
    CHECK(samples::misfit(fixture.read(request.target),
                          oracle::phase_quantiles(fixture.series[0], request)) < 1e-10);
  }
}

TEST_CASE("the shape within blocks is added to the forecast of their means", "[small]") {
  samples::EnsembleFixture fixture({{samples::ordinary(310, 5)}});
  for (const int period : {8, 24}) {
    const RecentRequest request{fixture.target(0, 310, 30), period, 4, 17, period / 24, 1, 8};
    fixture.make_room();
    fixture.ensemble.write_random_walks({&request.target, 1});
    const auto expected =
        oracle::phase_quantiles(fixture.series[0], request, fixture.read(request.target));
    fixture.ensemble.write_phase_quantiles({&request, 1});
    CHECK(samples::misfit(fixture.read(request.target), expected) < 1e-10);
  }
}

TEST_CASE("the random walk is the oracle's", "[small]") {
  samples::EnsembleFixture fixture({{samples::ordinary(1000, 6)}});
  std::vector<Target> targets;
  for (const int horizon : {1, 2, 3, 16, 17, 150}) {
    for (const int origin : {2, horizon + 1, 1000})
      targets.push_back(fixture.target(0, origin, horizon));
  }
  fixture.make_room();
  fixture.ensemble.write_random_walks(targets);
  for (const Target& target : targets) {
    CAPTURE(target.origin, target.horizon);
    CHECK(samples::misfit(fixture.read(target), oracle::random_walk(fixture.series[0], target)) <
          1e-10);
  }
}

TEST_CASE("a ridge fit is posted as it is, unless it moves further than its windows did",
          "[small]") {
  std::vector<double> stepped = samples::ordinary(43, 7);
  for (int t = 24; t < 43; ++t) stepped[t] += 500;
  samples::EnsembleFixture fixture({{samples::ordinary(200, 8)}, {stepped}});
  const std::vector<Request> requests{{0, 200, 23, 24, 1, 30}, {1, 43, 23, 14, 1, 30}};
  const std::vector<Target> targets{fixture.target(0, 200, 23), fixture.target(1, 43, 23)};
  fixture.make_room();
  fixture.ensemble.write_ridge_fits(requests, std::vector{targets[0].place, targets[1].place});

  const oracle::Fit fit = oracle::ridge({fixture.series[0].values}, requests[0]);
  const oracle::Distribution posted = fixture.read(targets[0]);
  for (int h = 0; h < 23; ++h) {
    const double scale = 1.05 * (1.1 + 12.0 / 30) * fit.spread[h];
    CHECK(posted.steps.at(h).mean == Approx(fit.forecast[h]));
    CHECK(posted.steps[h].quantiles[9] == Approx(fit.forecast[h] + scale * oracle::student_4(0.9)));
  }
  // Only 7 windows are far enough back, and the first of them ends at position 13.
  const auto [low, high] = std::minmax_element(stepped.begin() + 13, stepped.end());
  const double limit = stepped.back() + *high - *low;
  REQUIRE(oracle::ridge({stepped}, requests[1]).forecast.back() > limit);
  CHECK(fixture.read(targets[1]).steps.at(22).mean == Approx(limit));
}

TEST_CASE("a long series' ridge fits reach their own slots, though they are made by phase") {
  samples::EnsembleFixture fixture({{samples::ordinary(200'000, 8)}});
  std::vector<Request> requests;
  std::vector<Target> targets;
  std::vector<std::int64_t> places;
  for (int origin = 200'000 - 42; origin <= 200'000; origin += 6) {
    requests.push_back({0, origin, 3, 24, 24, 30});
    targets.push_back(fixture.target(0, origin, 3));
    places.push_back(targets.back().place);
  }
  fixture.make_room();
  fixture.ensemble.write_ridge_fits(requests, places);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const oracle::Fit fit = oracle::ridge({fixture.series[0].values}, requests[i]);
    CHECK(fixture.read(targets[i]).steps.at(0).mean == Approx(fit.forecast[0]));
  }
}

}  // namespace
}  // namespace emmsp
