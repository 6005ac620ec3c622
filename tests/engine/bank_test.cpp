// The filter bank against dense Gaussian solves. Lengths are rungs of the table unless a test says
// otherwise, so that the forecast variances are exact.
#include <stdexcept>

#include "engine/ensemble_fixture.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

using samples::EnsembleFixture;
using samples::misfit;

constexpr Cycles daily{{{24, 3}}};

/// What single precision leaves of the agreement, as a share of an interval's width.
constexpr double float_misfit = 2e-4;

std::vector<double> mapped(std::vector<double> values, double (*map)(double)) {
  std::transform(values.begin(), values.end(), values.begin(), map);
  return values;
}

/// The bank's forecast, once it has been found to be the oracle's. The target's origin is the
/// series' end.
oracle::Distribution checked_bank(const oracle::Repaired& series, int horizon, BankRequest request,
                                  double tolerance = float_misfit) {
  const auto filters = samples::random_filters();
  EnsembleFixture fixture({series});
  request.target = fixture.target(0, static_cast<int>(series.values.size()), horizon);
  fixture.make_room();
  fixture.ensemble.write_filter_bank({&request, 1}, filters);
  oracle::Distribution actual = fixture.read(request.target);
  CHECK(misfit(actual, oracle::filter_bank(series, request, filters)) < tolerance);
  return actual;
}

TEST_CASE("a bank of one filter gives its Gaussian process's mean", "[small]") {
  // The errors fade, so none is clipped, and negative values rule the other scales out.
  std::vector<double> values(30);
  for (int t = 0; t < 30; ++t) values[t] = (t % 2 == 0 ? 5 : -5) * std::pow(0.9, t) - 0.02 * t;
  std::array<Filter, bank_filters> filters;
  filters.fill({0.5, 0.5, 0.02, 0.8, 0, 0.7, 0.6, {{2, 0.1, 1}, {1, 0.3, 2}}, 1e9});
  EnsembleFixture fixture({{values}});
  const BankRequest request{fixture.target(0, 30, 20), {{{4, 2}, {9.5, 2}}}};
  fixture.make_room();
  fixture.ensemble.write_filter_bank({&request, 1}, filters);
  const auto actual = fixture.read(request.target);
  const auto expected = oracle::gaussian_mean(filters[0], request.cycles, values, 20);
  for (int h = 0; h < 20; ++h) CHECK(actual.steps.at(h).mean == Approx(expected[h]).margin(1e-4));
}

TEST_CASE("the bank's mixture is the oracle's for each kind of cycle", "[small]") {
  const Cycles all[] = {{}, daily, {{{6, 3}}}, {{{52.18, 16}}}, {{{24, 12}, {168, 6}}}};
  for (const Cycles& cycles : all) {
    CAPTURE(cycles.of[0].length, cycles.of[0].harmonics);
    checked_bank({samples::ordinary(48, 1)}, 16, {.cycles = cycles});
  }
}

TEST_CASE("the bank's mixture is the oracle's at each length and start") {
  for (const int length : {2, 3, 7, 8, 128, 160}) {
    CAPTURE(length);
    checked_bank({samples::ordinary(length + 9, 2)}, 9, {.cycles = daily, .start = 9});
  }
}

TEST_CASE("between the table's rungs the bank's spreads are near the exact ones") {
  checked_bank({samples::ordinary(64, 3)}, 90, {.cycles = daily}, 0.005);
  checked_bank({samples::ordinary(79, 3)}, 12, {.cycles = daily}, 0.03);
}

TEST_CASE("the bank blends in cube roots as the oracle does", "[small]") {
  const std::vector<double> base = samples::ordinary(64, 4);
  checked_bank({mapped(base, [](double x) { return 1e6 + x; })}, 12, {.cycles = daily});
  checked_bank({mapped(base, [](double x) { return std::max(std::round(2 * x), 0.0); })}, 12,
               {.cycles = daily});
  const auto cubes = mapped(base, [](double x) { return std::pow(12 + x, 3); });
  const auto quantiles = checked_bank({cubes}, 12, {.cycles = daily}).steps.at(11).quantiles;
  CHECK(quantiles[10] - quantiles[5] > 1.1 * (quantiles[5] - quantiles[0]));
}

TEST_CASE("the bank passes over gaps, and a wild reading barely moves it", "[small]") {
  oracle::Repaired series{mapped(samples::ordinary(64, 5), [](double x) { return 20 + x; })};
  const auto clean = checked_bank(series, 8, {.cycles = daily});
  series.readings[50] = 9000;
  CHECK(misfit(checked_bank(series, 8, {.cycles = daily}), clean) < 0.25);
  for (const int gap : {1, 20, 21, 22, 62}) series.readings[gap] = NAN;
  checked_bank(series, 8, {.cycles = daily});
}

TEST_CASE("the bank compounds steady growth as the oracle does, but not for ever", "[small]") {
  std::vector<double> values = samples::ordinary(32, 13);
  for (int t = 0; t < 32; ++t) values[t] = 50 * std::exp(0.1 * t + 0.005 * values[t]);
  const auto steps = checked_bank({values}, 64, {}, 0.005).steps;
  CHECK(steps.at(9).quantiles[5] == Approx(values.back() * std::exp(1)).epsilon(0.1));
  CHECK(steps.at(63).quantiles[5] < values.back() * std::exp(6.4) / 4);
}

TEST_CASE("after two large errors the bank says where the old level and the new lie") {
  std::vector<double> values = samples::ordinary(96, 6);
  const double usual = checked_bank({values}, 1, {.cycles = daily}).steps.at(0).mean;
  values[95] += 60;
  CHECK(checked_bank({values}, 1, {.cycles = daily}).to_higher_level == 0);
  values[94] += 60;
  const auto after = checked_bank({values}, 1, {.cycles = daily});
  CHECK(after.steps.at(0).mean + after.to_lower_level == Approx(usual).margin(5));
  CHECK(after.steps[0].mean + after.to_higher_level == Approx(usual + 60).margin(5));
}

TEST_CASE("the bank's level jumps after a run of large errors, and it reports a recent jump") {
  const std::vector<double> calm = samples::ordinary(96, 6);
  const auto before = checked_bank({calm}, 4, {.cycles = daily, .shift_reach = 12});
  CHECK(before.shift_belief < 0.01);
  for (const double jump : {-40, 40}) {
    std::vector<double> values = calm;
    for (int t = 89; t < 96; ++t) values[t] += jump;
    const auto after = checked_bank({values}, 4, {.cycles = daily, .shift_reach = 12});
    CHECK(after.steps.at(0).mean == Approx(before.steps[0].mean + jump).margin(2));
    CHECK(after.shift_belief > 0.9);
    CHECK(after.shift_position == 89);
    CHECK(checked_bank({values}, 4, {.cycles = daily, .shift_reach = 2}).shift_belief < 0.01);
  }
}

TEST_CASE("the bank on blocks is the oracle's on their means", "[small]") {
  checked_bank({samples::ordinary(2 + 4 * 40, 7)}, 30,
               {.cycles = {{{6, 3}}}, .start = 2, .block = 4});
}

TEST_CASE("the bank gives the same bits for an origin alone as in a shared pass or a mixed batch") {
  // The second grows, and at last turns negative, so its frame changes along the way.
  std::vector<double> growing = samples::ordinary(300, 11);
  for (int t = 0; t < 300; ++t) growing[t] = t == 280 ? -5 : (growing[t] + 9) * std::exp(t / 30.0);
  const std::vector<oracle::Repaired> series{{samples::ordinary(300, 10)}, {growing}};
  const auto filters = samples::random_filters();
  EnsembleFixture together(series);
  std::vector<BankRequest> requests;
  for (const int index : {0, 1}) {
    for (const int origin : {1, 2, 30, 127, 129, 200, 281, 300}) {
      requests.push_back(
          {together.target(index, origin, 5 + 20 * index), index == 0 ? daily : Cycles{}});
    }
  }
  together.make_room();
  together.ensemble.write_filter_bank(requests, filters);
  EnsembleFixture alone(series);
  for (const BankRequest& request : requests) {
    const auto [index, origin, horizon, place] = request.target;
    const BankRequest own{alone.target(index, origin, horizon), request.cycles};
    alone.make_room();
    alone.ensemble.write_filter_bank({&own, 1}, filters);
    CAPTURE(index, origin);
    CHECK(misfit(alone.read(own.target), together.read(request.target), 1) == 0);
  }
}

TEST_CASE("the slot table refuses a request outside its series or slots") {
  EnsembleFixture fixture({{samples::ordinary(50, 12)}});
  const Target target = fixture.target(0, 50, 4);
  fixture.make_room();
  const auto filters = samples::random_filters();
  const BankRequest bad[] = {{{0, 51, 4}},     {{0, 50, 5}},       {{1, 50, 4}},
                             {target, {}, 50}, {target, {}, 0, 3}, {target, {{{99, 19}}}}};
  for (const BankRequest& request : bad) {
    CHECK_THROWS_AS(fixture.ensemble.write_filter_bank({&request, 1}, filters),
                    std::invalid_argument);
  }
  for (const RecentRequest& request :
       {RecentRequest{target, 51}, RecentRequest{target, 1, 1, 321}}) {
    CHECK_THROWS_AS(fixture.ensemble.write_phase_quantiles({&request, 1}), std::invalid_argument);
  }
  const Target early{0, 1, 4};
  CHECK_THROWS_AS(fixture.ensemble.write_random_walks({&early, 1}), std::invalid_argument);
}

}  // namespace
}  // namespace emmsp
