#include <algorithm>
#include <cmath>
#include <random>

#include "engine/oracle.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

engine::Results fitted(const oracle::Data& data, const Request& request, engine::FitKind model) {
  const engine::History history = data.history();
  return engine::Engine({&history, 1}).run({&request, 1}, {model, true, true});
}

/// The largest difference, or infinity if one is not a number.
double gap_between(const std::vector<double>& a, const std::vector<double>& b) {
  REQUIRE(a.size() == b.size());
  double gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    gap = std::isnan(a[i] - b[i]) ? INFINITY : std::max(gap, std::abs(a[i] - b[i]));
  return gap;
}

void require_oracle_ridge(const oracle::Data& data, const Request& request) {
  CAPTURE(request.origin, request.horizon, request.window, request.step, request.neighbors,
          request.slots);
  const auto results = fitted(data, request, engine::FitKind::ridge);
  const oracle::Fit expected = oracle::ridge(data, request);
  REQUIRE(gap_between(results.forecasts, expected.forecast) < 1e-8);
  REQUIRE(gap_between(results.spreads, expected.spread) < 1e-8);
  double weights = 0;
  for (int k = 0; k < results.used[0]; ++k) weights += results.matches[k].weight;
  REQUIRE(weights == Approx(1));
}

TEST_CASE("the affine fit is the oracle's") {
  const oracle::Data data{samples::ordinary(900, 1)};
  for (const int neighbors : {1, 2, 30, 2000}) {
    const Request request{
        .origin = 880, .horizon = 13, .window = 48, .step = 2, .neighbors = neighbors};
    const auto results = fitted(data, request, engine::FitKind::affine);
    CHECK(gap_between(results.forecasts, oracle::affine(data, request).forecast) < 1e-9);
  }
}

TEST_CASE("the affine fit recovers a planted map") {
  std::vector<double> values = samples::ordinary(600, 2);
  for (int i = 0; i < 40; ++i) values[560 + i] = 7 - 3 * values[100 + i];
  const auto results =
      fitted({values}, {.origin = 600, .horizon = 2, .window = 40}, engine::FitKind::affine);
  CHECK(results.matches.at(0).slope == Approx(-3));
  CHECK(results.matches.at(0).intercept == Approx(7));
  CHECK(results.forecasts.at(1) == Approx(7 - 3 * values[141]));
}

TEST_CASE("with no candidate, either fit repeats the last value") {
  for (const auto model : {engine::FitKind::affine, engine::FitKind::ridge}) {
    const auto results = fitted({{1, 5, 2, 4}}, {.origin = 4, .horizon = 2, .window = 3}, model);
    CHECK(results.used == std::vector{0});
    CHECK(results.forecasts == std::vector{4.0, 4.0});
  }
}

TEST_CASE("the ridge fit is the oracle's in each form and solver") {
  const oracle::Data data{samples::ordinary(4000, 3)};
  for (const int window : {3, 24, 110}) {
    for (const int neighbors : {1, 8, 16, 17, 33, 72, 140}) {
      require_oracle_ridge(data, {0, 4000, 24, window, 24, neighbors, 24, 7});
    }
  }
  require_oracle_ridge(data, {0, 4000, 24, 168, 1, 400, 24, 7});
  for (const int neighbors : {81, 140})
    require_oracle_ridge(data, {0, 4000, 5, 48, 1, neighbors, 1, 52});
}

TEST_CASE("the ridge fit averages a long window's older values as the oracle does", "[small]") {
  const oracle::Data data{samples::ordinary(1500, 6)};
  for (const int window : {48, 49, 63, 64, 65, 128, 129, 255, 700}) {
    for (const int neighbors : {20, 90})
      require_oracle_ridge(data, {0, 1500, 3, window, 4, neighbors});
  }
}

TEST_CASE("the ridge fit is the oracle's on random shapes, with and without factors") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](int low, int high) {
      return std::uniform_int_distribution(low, high)(random);
    };
    const int period = between(1, 12);
    const int origin = between(400, 900);
    const int horizon = between(1, seed % 8 < 2 ? 210 : 20);
    oracle::Data data{samples::ordinary(origin, seed)};
    for (unsigned factor = 0; factor < seed % 3; ++factor) {
      data.factors.push_back(samples::ordinary(origin + horizon, 100 + seed + factor));
    }
    CAPTURE(seed);
    require_oracle_ridge(
        data, {0, origin, horizon, between(2, 60), period, between(2, 120), period, between(0, 5)});
  }
}

TEST_CASE("factors that say nothing are left out") {
  oracle::Data data{samples::ordinary(800, 4)};
  const Request request{0, 790, 10, 24, 12, 40, 12, 2};
  const auto without = fitted(data, request, engine::FitKind::ridge);
  data.factors.assign(2, std::vector<double>(800, 3.5));
  for (int i = 0; i < 800; ++i) data.factors[1][i] = 0.1 * (i % 12);
  CHECK(gap_between(fitted(data, request, engine::FitKind::ridge).forecasts, without.forecasts) <
        1e-9);
  data.factors.push_back(samples::ordinary(800, 5));
  require_oracle_ridge(data, request);
}

/// The hard cases span 112 orders of magnitude, so the tolerance follows each one's scale: a small
/// share of how much the query and the forecast vary, and a few roundings of their level.
double tolerance_for(const oracle::Data& data, const Request& request, const oracle::Fit& fit) {
  const auto end = data.values.begin() + request.origin;
  const auto [low, high] = std::minmax_element(end - request.window, end);
  double variation = *high - *low;
  for (const double value : fit.forecast) variation = std::max(variation, std::abs(value - *high));
  for (const double spread : fit.spread) variation = std::max(variation, spread);
  return 1e-7 * variation + 1e-15 * std::abs(*high);
}

TEST_CASE("both fits are the oracle's on data that is hard to compute with") {
  const int neighbors = GENERATE(12, 60);  // The dual form, and the primal one.
  const Request request{0, 1500, 6, 20, 3, neighbors, 3, 2};
  for (auto& sample : samples::hard_cases(1500)) {
    oracle::Data& data = sample.second;
    CAPTURE(sample.first, neighbors);
    const oracle::Fit affine = oracle::affine(data, request);
    CHECK(gap_between(fitted(data, request, engine::FitKind::affine).forecasts, affine.forecast) <=
          tolerance_for(data, request, affine));
    for (const bool has_factor : {false, true}) {
      CAPTURE(has_factor);
      if (has_factor) data.factors.push_back(samples::ordinary(1506, 9));
      const auto results = fitted(data, request, engine::FitKind::ridge);
      const oracle::Fit ridge = oracle::ridge(data, request);
      CHECK(gap_between(results.forecasts, ridge.forecast) <= tolerance_for(data, request, ridge));
      CHECK(gap_between(results.spreads, ridge.spread) <= tolerance_for(data, request, ridge));
    }
  }
}

}  // namespace
}  // namespace emmsp
