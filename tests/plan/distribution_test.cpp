// Sums and peaks of forecasts, against what theory gives for normal errors.
#include "plan/distribution.hpp"

#include <random>
#include <vector>

#include "core/error_paths.hpp"
#include "plan/correlation.hpp"
#include "plan/extremes.hpp"
#include "plan/residuals.hpp"
#include "support/catch.hpp"

namespace emmsp::plan {
namespace {

constexpr double z90 = 1.2815515655446004;

Distribution normal(double mean, double deviation) {
  Distribution one{mean, {}, -INFINITY, INFINITY};
  for (int knot = 0; knot < knot_count; ++knot)
    one.knots[knot] = mean + deviation * knot_normal_deviate(knot);
  return one;
}

}  // namespace

TEST_CASE("a chance is the inverse of a quantile, also in the tails") {
  Distribution skewed = normal(0, 1);
  for (double& knot : skewed.knots) knot = std::exp(knot);
  for (const double probability : {0.001, 0.025, 0.07, 0.5, 0.83, 0.9, 0.99}) {
    const double value = skewed.quantile(probability);
    CHECK(skewed.chance_below(value) == Approx(probability));
    CHECK(skewed.chance_above(value) == Approx(1 - probability));
  }
  skewed.lowest = 0;
  CHECK(skewed.chance_below(0) == 0);
  const Distribution known = Distribution::exactly(5);
  CHECK(std::vector{known.chance_above(4), known.chance_above(5), known.chance_below(5),
                    known.chance_below(6)} == std::vector{1.0, 0.0, 0.0, 1.0});
}

TEST_CASE("a sum's spread follows from the correlation") {
  DistributionSum sum;
  for (int term = 0; term < 25; ++term) sum.add(normal(10, 2));
  for (const double correlation : {0.0, 0.3, 1.0}) {
    const double deviation = 2 * std::sqrt(25 + 25 * 24 * correlation);
    CHECK(sum.total(correlation).mean == 250);
    CHECK(sum.total(correlation).quantile(0.9) - 250 == Approx(z90 * deviation).epsilon(0.06));
  }
}

TEST_CASE("a total of a few rare sales may be nothing") {
  // The quantiles of a Poisson count with the mean 0.7. Two add up to 0 with the chance 0.25, and
  // twenty next to never.
  const Distribution day{0.7, {0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3}, 0, INFINITY};
  DistributionSum sum;
  for (int term = 0; term < 2; ++term) sum.add(day);
  CHECK(sum.total(0).quantile(0.1) == 0);
  CHECK(sum.total(0).quantile(0.4) > 0.5);
  for (int term = 2; term < 20; ++term) sum.add(day);
  CHECK(sum.total(0).quantile(0.1) == Approx(9).margin(1));
}

TEST_CASE("the highest of independent steps has their joint chance") {
  const std::vector steps(10, normal(0, 1));
  StepCorrelations correlations{};
  const Distribution peak = highest_of(steps, correlations);
  // The tenth root of a half is 0.933, whose normal deviate is 1.499.
  CHECK(peak.median() == Approx(1.499).margin(0.06));
  correlations.fill(1);
  CHECK(highest_of(steps, correlations).median() == Approx(0).margin(0.1));
}

TEST_CASE("paths have the correlations that they were given") {
  const StepCorrelations given{0.6F, 0.5F, 0.4F, 0.3F, 0.3F};
  for (const auto& [steps, in_run] : {std::pair{8, 0.4}, {12, 0.35}, {32, 0.3}}) {
    const ErrorPaths paths(given.data(), steps);
    double sums = 0, neighbors = 0;
    for (int path = 0; path < error_paths; ++path) {
      double sum = 0, before = 0;
      paths.walk(path, steps, [&](int, double error) {
        sum += error, neighbors += error * before, before = error;
      });
      sums += sum * sum;
    }
    CHECK(neighbors / error_paths / (steps - 1) == Approx(0.6).margin(0.05));
    CHECK((sums / error_paths / steps - 1) / (steps - 1) == Approx(in_run).margin(0.05));
  }
}

TEST_CASE("residuals lack what a number, a flag with empty cells or a word explains") {
  std::mt19937 bits(5);
  std::normal_distribution<double> draw;
  std::vector<double> noise(400), values, price, deal, sky;
  for (double& own : noise) {
    price.push_back(draw(bits));
    deal.push_back(bits() % 4 == 0 ? 1 : NAN);
    sky.push_back(static_cast<double>(bits() % 3));
    values.push_back(100 + (own = draw(bits)) - 9 * price.back() + (deal.back() == 1 ? 30 : 0) +
                     (sky.back() == 1 ? 20 : 0));
  }
  const std::vector<Factor> factors{
      {"price", price}, {"deal", deal}, {.name = "sky", .values = sky, .is_categorical = true}};
  const std::vector<double> residuals = residuals_of(values, 300, factors, {}, {});
  REQUIRE(residuals.size() == 300);
  double apart = 0;
  for (std::size_t t = 0; t < 300; ++t) apart += std::abs(residuals[t] - noise[100 + t]) / 300;
  CHECK(apart < 0.6);
}

TEST_CASE("the correlation between series is found from their total's errors") {
  std::mt19937 bits(3);
  std::normal_distribution<double> draw;
  for (const double correlation : {0.0, 0.2, 0.7}) {
    std::vector<double> common(2000), total(2000);
    for (double& value : common) value = std::sqrt(correlation) * draw(bits);
    double sum = 0, squares = 0;
    for (int series = 0; series < 30; ++series) {
      std::vector<double> own = common;
      for (std::size_t t = 0; t < own.size(); ++t)
        total[t] += own[t] += std::sqrt(1 - correlation) * draw(bits);
      const double error = LevelErrors(own).of_run(0, 1);
      sum += error, squares += error * error;
    }
    CHECK(correlation_between(LevelErrors(total).of_run(0, 1), sum, squares) ==
          Approx(correlation).margin(0.04));
  }
}

}  // namespace emmsp::plan
